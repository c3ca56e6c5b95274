/* Right answers, for every place and kind of memory, and from several threads. */
#include <math.h>
#include <pthread.h>

#include "expect.h"
#include "tests.h"

static const Layout kOnHost[] = {{kPageable, kPageable, 0}, {kPageable, kPageable, 1}};
static const Layout kOnDevice[] = {{kDevice, kDevice, 0},   {kDevice, kDevice, 1},
                                   {kDevice, kPageable, 0}, {kPinned, kDevice, 1},
                                   {kManaged, kManaged, 0}, {kDevice, kDevice, 0}};

static void run_in_layouts(const Job* job, ladder_place place, const Layout* layouts, int count,
                           ladder_stream stream) {
  ladder_plan* plan = plan_job(job, place, layouts[0].inputs);
  for (int i = 0; i < count; ++i) {
    const Arguments arguments = lay_out(job, layouts[i]);
    EXPECT_OK(job->run(plan, arguments.arrays, stream));
    if (!ladder_waits(plan) && !has_host_arrays(&arguments)) wait_for(stream);
    expect_answers(&arguments);
    release(&arguments);
  }
  const int on_cpu = strncmp(ladder_summary(plan), "CPU: ", 5) == 0;
  EXPECT(place == LADDER_HOST || on_cpu == (place == LADDER_HOST_ON_CPU));
  ladder_destroy(plan);
}

void test_answers(void) {
  Job jobs[kMostJobs];
  const int count = make_jobs(jobs, 1);
  ladder_stream stream = make_stream();
  for (Job* job = jobs; job < jobs + count; ++job) {
    run_in_layouts(job, LADDER_HOST, kOnHost, 1, NULL);
    run_in_layouts(job, with_gpu ? LADDER_HOST_ON_GPU : LADDER_HOST_ON_CPU, kOnHost, 2, stream);
    if (with_gpu) run_in_layouts(job, LADDER_DEVICE, kOnDevice, COUNT(kOnDevice), stream);
    if (with_gpu) run_in_layouts(job, LADDER_DEVICE, kOnDevice, 1, NULL);
    free_job(job);
  }
  destroy_stream(stream);
}

static ladder_place usual_place(void) { return with_gpu ? LADDER_DEVICE : LADDER_HOST; }
static Layout usual_layout(void) { return with_gpu ? kOnDevice[0] : kOnHost[0]; }

void test_optional_volumes(void) {
  Job job = bioheat_job(96, 80, 64, 3);
  ladder_plan* plan = plan_job(&job, usual_place(), kPageable);
  EXPECT(ladder_bioheat_dt(plan) == 0.5);
  const Arguments arguments = lay_out(&job, usual_layout());
  float *start = arguments.arrays[0], *temperature = arguments.arrays[3];
  const float *source = arguments.arrays[1], *sink = arguments.arrays[2];

  EXPECT_OK(ladder_bioheat_run(plan, start, source, sink, start, NULL, NULL));
  expect_values(&job, &job.arrays[3], start);
  EXPECT_REFUSAL(ladder_bioheat_run(plan, start, source, sink, temperature, temperature + 4, NULL),
                 "'temperature' and 'hottest' overlap");

  /* A body at the blood's temperature stays there, also once the plan's buffers have held more. */
  const Arguments shifted = lay_out(&job, (Layout){kPageable, kPageable, 1});
  Job at_rest = bioheat_job(96, 80, 64, 0);
  for (size_t i = 0; i < at_rest.arrays[3].count; ++i) at_rest.arrays[3].answers[i] = 36;
  for (int round = 0; round < 2; ++round) {
    poison_outputs(&arguments);
    EXPECT_OK(ladder_bioheat_run(plan, NULL, NULL, NULL, temperature, NULL, NULL));
    expect_values(&at_rest, &at_rest.arrays[3], temperature);
    EXPECT_OK(job.run(plan, shifted.arrays, NULL));
    expect_answers(&shifted);
  }
  release(&shifted);
  release(&arguments);
  ladder_destroy(plan);
  free_job(&at_rest);
  free_job(&job);
}

typedef struct {
  const Job* jobs;
  int count;
  /* Where in the jobs this thread starts. */
  int first;
  /* Of the first job, made by the main thread. */
  ladder_plan* inherited;
  const Arguments* arguments;
} Share;

static void* work_through(void* given) {
  const Share* share = given;
  /* Before this thread has made any CUDA call of its own. */
  EXPECT_OK(share->jobs[0].run(share->inherited, share->arguments->arrays, NULL));
  expect_answers(share->arguments);

  ladder_stream stream = make_stream();
  const Layout layout = usual_layout();
  for (int i = 0; i < 3 * share->count; ++i) {
    const Job* job = &share->jobs[(share->first + i) % share->count];
    run_in_layouts(job, usual_place(), (Layout[]){layout, layout, layout}, 3, stream);
  }
  destroy_stream(stream);

  /* The other threads' failures are their own. */
  EXPECT(strcmp(ladder_message(), "") == 0);
  EXPECT_REFUSAL(ladder_peak_run(NULL, NULL, NULL, NULL, NULL), "'plan' is NULL");
  return NULL;
}

void test_threads(void) {
  enum { kThreads = 3 };
  Job jobs[kMostJobs];
  const int count = make_jobs(jobs, 0);
  pthread_t threads[kThreads];
  Share shares[kThreads];
  Arguments arguments[kThreads];
  for (int t = 0; t < kThreads; ++t) {
    arguments[t] = lay_out(&jobs[0], usual_layout());
    ladder_plan* plan = plan_job(&jobs[0], usual_place(), kPageable);
    shares[t] = (Share){jobs, count, t / 2, plan, &arguments[t]};
    EXPECT(pthread_create(&threads[t], NULL, work_through, &shares[t]) == 0);
  }
  for (int t = 0; t < kThreads; ++t) {
    EXPECT(pthread_join(threads[t], NULL) == 0);
    ladder_destroy(shares[t].inherited);
    release(&arguments[t]);
  }
  for (int i = 0; i < count; ++i) free_job(&jobs[i]);
}

static void* call_csource(void* given) {
  const Job* job = given;
  const ladder_particle* p = job->arrays[0].values;
  const int ip = kFirstRadius + 119;
  double tre[240], tim[240];
  for (int call = 0; call < 500; ++call) {
    csource_(job->arrays[1].values, &p->rp, &p->phip, &p->tp, &p->drdt, &p->d2rdt2, &p->d3rdt3,
             &p->dthdt, &p->d2thdt2, &p->d3thdt3, &p->dphidt, &p->d2phidt2, job->fixed.values, tre,
             tim, &ip);
    for (int k = 0; k < 240; ++k) {
      const double* answer = job->arrays[2].answers;
      EXPECT(hypot(tre[k] - answer[0], tim[k] - answer[1]) <= job->tolerance);
    }
  }
  return NULL;
}

void test_csource_threads(void) {
  Job job = teukolsky_job(1, 1, 240);
  const ladder_teukolsky* c = &job.problem.teukolsky;
  const int mm = (int)c->mm, n = (int)c->grid;
  int status = -1;
  csource_setup_(&c->M, &c->a, &c->nmu, &mm, &c->E, &c->lz, &c->wr, &c->wt, job.fixed.values, &n,
                 &status);
  EXPECT_OK(status);
  pthread_t other;
  EXPECT(pthread_create(&other, NULL, call_csource, &job) == 0);
  call_csource(&job);
  EXPECT(pthread_join(other, NULL) == 0);
  csource_status_(&status);
  EXPECT_OK(status);
  free_job(&job);
}
