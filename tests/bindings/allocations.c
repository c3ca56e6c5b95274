/* Counts what runs on device arrays allocate: calls of glibc's allocator from this thread, the
 * driver's included, and driver calls that make memory or any other object. */
#include <cupti.h>
#include <errno.h>

#include "expect.h"
#include "tests.h"

static _Thread_local long host_allocations, device_allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names for its own allocator */
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);
/* NOLINTEND(bugprone-reserved-identifier) */

static void* counted(void* block) {
  ++host_allocations;
  return block;
}

void* malloc(size_t bytes) { return counted(__libc_malloc(bytes)); }
void* calloc(size_t count, size_t bytes) { return counted(__libc_calloc(count, bytes)); }
void* realloc(void* block, size_t bytes) { return counted(__libc_realloc(block, bytes)); }
void* aligned_alloc(size_t unit, size_t bytes) { return counted(__libc_memalign(unit, bytes)); }
int posix_memalign(void** block, size_t unit, size_t bytes) {
  *block = aligned_alloc(unit, bytes);
  return *block == NULL ? ENOMEM : 0;
}

static void count_driver_call(void* user, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                              const void* data) {
  (void)user, (void)domain, (void)id;
  const CUpti_CallbackData* call = data;
  const char* const words[] = {"Alloc", "Create", "Instantiate", "BeginCapture", "Register"};
  for (int i = 0; call->callbackSite == CUPTI_API_ENTER && i < COUNT(words); ++i) {
    device_allocations += strstr(call->functionName, words[i]) != NULL;
  }
}

enum { kRuns = 24, kMostSets = 12 };

/* The rise of `counter` over kRuns runs that take `sets` sets of arrays in turn. */
static long count_over_runs(const Job* job, int sets, const long* counter) {
  const long before_plan = *counter;
  ladder_plan* plan = plan_job(job, LADDER_DEVICE, kDevice);
  EXPECT(*counter > before_plan); /* The counter works. */
  ladder_stream stream = make_stream();
  Arguments arguments[kMostSets];
  for (int i = 0; i < sets; ++i) arguments[i] = lay_out(job, (Layout){kDevice, kDevice, 0});
  long before = 0;
  for (int run = -sets; run < kRuns; ++run) { /* A first run on new addresses may record a graph. */
    if (run == 0) before = *counter;
    EXPECT_OK(job->run(plan, arguments[(run + sets) % sets].arrays, stream));
    wait_for(stream);
  }
  const long rise = *counter - before;
  for (int i = 0; i < sets; ++i) release(&arguments[i]);
  destroy_stream(stream);
  ladder_destroy(plan);
  return rise;
}

static void expect_none(const char* where, const long* counter) {
  Job jobs[kMostJobs];
  const int count = make_jobs(jobs, 1);
  long total = 0;
  for (Job* job = jobs; job < jobs + count; ++job) {
    const int sets = job->arrays[0].count + job->arrays[2].count > 1 << 19 ? 2 : kMostSets;
    const long rise = count_over_runs(job, sets, counter);
    printf("%ld %s allocations in %d runs on %d sets of arrays: %s\n", rise, where, kRuns, sets,
           job->name);
    total += rise;
    free_job(job);
  }
  EXPECT(total == 0);
}

void test_host_allocations(void) { expect_none("host", &host_allocations); }

/* Apart from the count on the host, as CUPTI may allocate for itself. */
void test_device_allocations(void) {
  CUpti_SubscriberHandle subscriber;
  EXPECT(cuptiSubscribe(&subscriber, count_driver_call, NULL) == CUPTI_SUCCESS);
  EXPECT(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API) == CUPTI_SUCCESS);
  expect_none("device", &device_allocations);
}
