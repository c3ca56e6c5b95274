/* What only a caller with a GPU meets. */
#include <cuda_runtime.h>
#include <math.h>

#include "expect.h"
#include "tests.h"

static const Layout kOnDevice = {kDevice, kDevice, 0};

void test_device_memory(void) {
  Job job = peak_job(5, 9, 7, 0);
  const Arguments arguments = lay_out(&job, kOnDevice);
  ladder_plan* plan = plan_job(&job, LADDER_HOST, kPageable);
  EXPECT_REFUSAL(job.run(plan, arguments.arrays, NULL), "'planes' is in device memory");
  ladder_destroy(plan);

  ladder_peak huge = job.problem.peak;
  huge.n = (int64_t)1 << 33;
  EXPECT_FAILURE(LADDER_UNSUPPORTED, ladder_peak_plan(&plan, LADDER_HOST_ON_GPU, &huge),
                 "out of device memory");
  plan = plan_job(&job, LADDER_DEVICE, kPageable);
  EXPECT_OK(job.run(plan, arguments.arrays, NULL));
  expect_answers(&arguments);
  ladder_destroy(plan);
  release(&arguments);
  free_job(&job);
}

/* Returns number `look_at` of the first output. A sound run must follow without harm. */
static double run_with_value(Job job, int input, size_t at, const void* value, size_t look_at) {
  ladder_plan* plan = plan_job(&job, LADDER_DEVICE, kPageable);
  const Arguments arguments = lay_out(&job, kOnDevice);
  const size_t unit = job.arrays[input].unit;
  char* place = (char*)arguments.arrays[input] + at * unit;
  copy(place, value, unit);
  EXPECT_OK(job.run(plan, arguments.arrays, NULL));

  int output = 0;
  while (job.arrays[output].answers == NULL) ++output;
  const size_t output_unit = job.arrays[output].unit;
  union {
    float narrow;
    double wide;
  } result;
  copy(&result, (char*)arguments.arrays[output] + look_at * output_unit, output_unit);

  copy(place, (char*)job.arrays[input].values + at * unit, unit);
  EXPECT_OK(job.run(plan, arguments.arrays, NULL));
  expect_answers(&arguments);
  release(&arguments);
  ladder_destroy(plan);
  free_job(&job);
  return output_unit == sizeof(float) ? result.narrow : result.wide;
}

void test_bad_values_on_the_device(void) {
  const int64_t indices[] = {-1, 9, (int64_t)1 << 32, INT64_MIN};
  for (int i = 0; i < COUNT(indices); ++i) {
    EXPECT(isnan(run_with_value(peak_job(4, 3, 3, 1), 1, 2, &indices[i], 4 * 2)));
    EXPECT(run_with_value(peak_job(4, 3, 3, 1), 1, 2, &indices[i], 4 * 2 + 3) == 8);
  }
  for (int i = 0; i < 2; ++i) {
    const float narrow = i == 0 ? NAN : -INFINITY;
    const double wide = narrow;
    EXPECT(!isfinite(run_with_value(fourier_job(300, 6, 5, 4, 0, 1e-4), 0, 5, &narrow, 0)));
    EXPECT(!isfinite(run_with_value(fourier_job(20000, 32, 30, 28, 1, 1e-4), 1, 5, &wide, 0)));
    EXPECT(!isfinite(run_with_value(fourier_job(20000, 32, 30, 28, 0, 1e-4), 0, 5, &narrow, 0)));
    EXPECT(!isfinite(run_with_value(fourier_job(1000000, 48, 40, 36, 0, 1e-4), 0, 5, &narrow, 0)));
    EXPECT(!isfinite(run_with_value(fourier_job(2000, 1000, 16, 16, 0, 1e-4), 0, 3, &narrow, 0)));
    EXPECT(!isfinite(run_with_value(bioheat_job(40, 30, 20, 7), 0, 15, &narrow, 15)));
    EXPECT(!isfinite(run_with_value(bioheat_job(96, 80, 64, 7), 1, 15, &narrow, 15)));
    EXPECT(!isfinite(run_with_value(overlap_add_job(1, 2, 2, 64, 20001, 4, 1), 0, 0, &narrow, 0)));
    EXPECT(!isfinite(run_with_value(teukolsky_job(2, 3, 5), 0, 0, &wide, 0)));
  }
}

/* More sets of addresses than a plan keeps graphs for, and then one that comes to stay. */
void test_many_addresses(void) {
  enum { kSets = 12, kStay = 20 };
  Job job = fourier_job(20000, 32, 30, 28, 0, 1e-4);
  ladder_plan* plan = plan_job(&job, LADDER_DEVICE, kPageable);
  Arguments sets[kSets];
  for (int i = 0; i < kSets; ++i) sets[i] = lay_out(&job, kOnDevice);
  for (int call = 0; call < 2 * kSets + kStay + 2; ++call) {
    const int staying = call >= 2 * kSets && call < 2 * kSets + kStay;
    const Arguments* set = &sets[staying ? kSets - 1 : call % kSets];
    poison_outputs(set);
    EXPECT_OK(job.run(plan, set->arrays, NULL));
    expect_answers(set);
  }
  for (int i = 0; i < kSets; ++i) release(&sets[i]);
  ladder_destroy(plan);
  free_job(&job);
}

/* The graph is NULL if the run was refused, which must leave the capture sound. */
static cudaGraphExec_t capture(ladder_plan* plan, const Arguments* arguments, cudaStream_t stream) {
  cudaGraph_t graph = NULL;
  cudaGraphExec_t executable = NULL;
  EXPECT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  const ladder_status status = arguments->job->run(plan, arguments->arrays, stream);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  if (status == LADDER_OK) {
    EXPECT(cudaGraphInstantiate(&executable, graph, 0) == cudaSuccess);
  } else {
    EXPECT_FAILURE(LADDER_UNSUPPORTED, status, "the stream is being captured");
  }
  EXPECT(cudaGraphDestroy(graph) == cudaSuccess);
  return executable;
}

void test_capture(void) {
  Job jobs[kMostJobs];
  const int count = make_jobs(jobs, 1);
  cudaStream_t stream = make_stream();
  for (Job* job = jobs; job < jobs + count; ++job) {
    ladder_plan* plan = plan_job(job, LADDER_DEVICE, kPageable);
    const Arguments arguments = lay_out(job, kOnDevice);
    cudaGraphExec_t graph = capture(plan, &arguments, stream);
    EXPECT((graph == NULL) == ladder_waits(plan));
    for (int replay = 0; graph != NULL && replay < 2; ++replay) {
      poison_outputs(&arguments);
      EXPECT(cudaGraphLaunch(graph, stream) == cudaSuccess);
      wait_for(stream);
      expect_answers(&arguments);
    }
    if (graph != NULL) EXPECT(cudaGraphExecDestroy(graph) == cudaSuccess);
    release(&arguments);

    const Layout awkward[] = {{kDevice, kPinned, 0}, {kDevice, kDevice, 1}};
    for (int i = 0; job == jobs && i < COUNT(awkward); ++i) {
      const Arguments refused = lay_out(job, awkward[i]);
      EXPECT(capture(plan, &refused, stream) == NULL);
      release(&refused);
    }
    ladder_destroy(plan);
    free_job(job);
  }
  destroy_stream(stream);
}

/* An error that the caller has left pending neither fails a call nor is lost. */
void test_callers_cuda_state(void) {
  Job job = fourier_job(300, 6, 5, 4, 0, 1e-4);
  const Arguments arguments = lay_out(&job, kOnDevice);
  EXPECT(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  ladder_plan* plan = NULL;
  EXPECT_OK(job.plan(&job, &plan, LADDER_DEVICE, NULL));
  EXPECT_OK(job.run(plan, arguments.arrays, cudaStreamPerThread));
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
  wait_for(cudaStreamPerThread);
  expect_answers(&arguments);
  ladder_destroy(plan);
  release(&arguments);
  free_job(&job);
}
