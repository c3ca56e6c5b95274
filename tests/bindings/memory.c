#include "memory.h"

#include <math.h>

#include "expect.h"

#ifdef WITH_CUDA
#include <cuda_runtime.h>
#endif

enum { kMargin = 64, kPoison = 0xff };

int with_gpu;

static void* allocate(Kind kind, size_t bytes) {
  void* data = kind == kPageable ? malloc(bytes) : NULL;
#ifdef WITH_CUDA
  if (kind == kPinned) EXPECT(cudaMallocHost(&data, bytes) == cudaSuccess);
  if (kind == kDevice) EXPECT(cudaMalloc(&data, bytes) == cudaSuccess);
  if (kind == kManaged) EXPECT(cudaMallocManaged(&data, bytes, cudaMemAttachGlobal) == cudaSuccess);
#endif
  EXPECT(data != NULL);
  return data;
}

static void deallocate(Kind kind, void* data) {
  if (kind == kPageable) free(data);
#ifdef WITH_CUDA
  if (kind == kPinned) EXPECT(cudaFreeHost(data) == cudaSuccess);
  if (kind == kDevice || kind == kManaged) EXPECT(cudaFree(data) == cudaSuccess);
#endif
}

void copy(void* to, const void* from, size_t bytes) {
#ifdef WITH_CUDA
  if (with_gpu) {
    EXPECT(cudaMemcpy(to, from, bytes, cudaMemcpyDefault) == cudaSuccess);
    EXPECT(cudaStreamSynchronize(NULL) == cudaSuccess);
    return;
  }
#endif
  memcpy(to, from, bytes);
}

static void poison(void* data, size_t bytes) {
  void* poisoned = memset(allocate(kPageable, bytes + 1), kPoison, bytes);
  copy(data, poisoned, bytes);
  free(poisoned);
}

static void* fetch(const void* data, size_t bytes) {
  void* here = allocate(kPageable, bytes + 1);
  copy(here, data, bytes);
  return here;
}

static size_t bytes_of(const Array* array) { return array->count * array->unit; }

static Kind kind_of(const Array* array, Layout layout) {
  return array->answers != NULL ? layout.outputs : layout.inputs;
}

static size_t lead_of(const Array* array, Layout layout) {
  return kMargin + (layout.shifted ? array->unit : 0);
}

Arguments lay_out(const Job* job, Layout layout) {
  Arguments arguments = {job, layout, {NULL}};
  for (int i = 0; i < kMostArrays; ++i) {
    const Array* array = &job->arrays[i];
    if (array->count == 0) continue;
    const size_t lead = lead_of(array, layout), bytes = lead + bytes_of(array) + kMargin;
    char* block = allocate(kind_of(array, layout), bytes);
    poison(block, bytes);
    arguments.arrays[i] = block + lead;
    if (array->values != NULL) copy(block + lead, array->values, bytes_of(array));
  }
  return arguments;
}

int has_host_arrays(const Arguments* arguments) {
  for (int i = 0; i < kMostArrays; ++i) {
    const Array* array = &arguments->job->arrays[i];
    if (array->count > 0 && kind_of(array, arguments->layout) <= kPinned) return 1;
  }
  return 0;
}

void release(const Arguments* arguments) {
  for (int i = 0; i < kMostArrays; ++i) {
    const Array* array = &arguments->job->arrays[i];
    if (array->count == 0) continue;
    deallocate(kind_of(array, arguments->layout),
               (char*)arguments->arrays[i] - lead_of(array, arguments->layout));
  }
}

ladder_plan* plan_job(const Job* job, ladder_place place, Kind kind) {
  trying = job->name;
  const size_t bytes = bytes_of(&job->fixed);
  void* fixed = allocate(kind, bytes + 1);
  if (bytes > 0) copy(fixed, job->fixed.values, bytes);
  ladder_plan* plan = NULL;
  EXPECT_OK(job->plan(job, &plan, place, fixed));
  poison(fixed, bytes);
  deallocate(kind, fixed);
  return plan;
}

void poison_outputs(const Arguments* arguments) {
  for (int i = 0; i < kMostArrays; ++i) {
    const Array* array = &arguments->job->arrays[i];
    if (array->answers != NULL && array->count > 0) poison(arguments->arrays[i], bytes_of(array));
  }
}

void expect_values(const Job* job, const Array* expected, const void* output) {
  void* values = fetch(output, bytes_of(expected));
  for (size_t i = 0; i < expected->count; ++i) {
    const double value =
        expected->unit == sizeof(float) ? ((float*)values)[i] : ((double*)values)[i];
    if (fabs(value - expected->answers[i]) <= job->tolerance) continue;
    if (isnan(expected->answers[i]) && isfinite(value)) continue;
    fprintf(stderr, "%s: number %zu is %.17g, not %.17g\n", job->name, i, value,
            expected->answers[i]);
    exit(EXIT_FAILURE);
  }
  free(values);
}

void expect_answers(const Arguments* arguments) {
  for (int i = 0; i < kMostArrays; ++i) {
    const Array* array = &arguments->job->arrays[i];
    if (array->count == 0) continue;
    const size_t bytes = bytes_of(array);
    unsigned char* block =
        fetch((char*)arguments->arrays[i] - kMargin, bytes + 2 * (size_t)kMargin);
    for (int j = 0; j < kMargin; ++j) {
      EXPECT(block[j] == kPoison && block[kMargin + bytes + j] == kPoison);
    }
    if (array->values != NULL) EXPECT(memcmp(block + kMargin, array->values, bytes) == 0);
    if (array->answers != NULL) expect_values(arguments->job, array, block + kMargin);
    free(block);
  }
}
