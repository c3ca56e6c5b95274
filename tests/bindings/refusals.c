/* What the library refuses, and what it says. */
#include <math.h>

#include "expect.h"
#include "tests.h"

void test_defaults(void) {
  const ladder_peak peak = ladder_peak_defaults();
  EXPECT(peak.n == -1 && peak.w == -1 && peak.fit == LADDER_PARABOLIC && !peak.has_index);
  const ladder_fourier fourier = ladder_fourier_defaults();
  EXPECT(fourier.grid[2] == -1 && fourier.kmin[2] == -0.5 && fourier.kstep[2] == 0.02);
  EXPECT(fourier.tolerance == 1e-4 && !fourier.double_points && !fourier.has_weights);
  const ladder_bioheat bioheat = ladder_bioheat_defaults();
  EXPECT(bioheat.media == -1 && bioheat.steps == 100 && bioheat.spacing[2] == 1);
  EXPECT(bioheat.dt == 0 && bioheat.blood == 37);
  const ladder_overlap_add filters = ladder_overlap_add_defaults();
  EXPECT(filters.A == -1 && filters.R == -1 && filters.hop == 8 && filters.z_step == 1);
  const ladder_teukolsky t = ladder_teukolsky_defaults();
  EXPECT(t.grid == -1 && t.mm == 2 && t.M == 1 && t.a == 0.9 && t.nmu == 1 && t.E == 0.94);
  EXPECT(t.lz == 2.65 && t.wr == 0.2 && t.wt == 0.1);
}

/* Plans `job` with one statement's change to the copy `changed`. */
#define EXPECT_NO_PLAN(job, change, words)                                                   \
  do {                                                                                       \
    Job changed = (job);                                                                     \
    change;                                                                                  \
    ladder_plan* plan = (ladder_plan*)&changed;                                              \
    EXPECT_REFUSAL(changed.plan(&changed, &plan, LADDER_HOST, changed.fixed.values), words); \
    EXPECT(plan == NULL);                                                                    \
  } while (0)

void test_bad_plans(void) {
  Job job = peak_job(1, 3, 3, 0);
  EXPECT_NO_PLAN(job, changed.problem.peak = ladder_peak_defaults(), "'n' must be at least 0");
  EXPECT_NO_PLAN(job, changed.problem.peak.fit = 2, "'fit' must be one of parabolic, gaussian");
  EXPECT_NO_PLAN(job, changed.problem.peak.h = changed.problem.peak.w = 1 << 16, "the limit is");
  EXPECT_NO_PLAN(job, changed.problem.peak.n = INT64_MAX, "'n' must be a whole number below");
  free_job(&job);

  job = fourier_job(1, 1, 1, 1, 0, 1e-4);
  EXPECT_NO_PLAN(job, changed.problem.fourier.grid[1] = 0, "'grid' must be at least 1");
  EXPECT_NO_PLAN(job, changed.problem.fourier.kmin[2] = NAN, "'kmin' must be a finite number");
  EXPECT_NO_PLAN(job, changed.problem.fourier.tolerance = 1e-9, "'tolerance' must be at least");
  ladder_plan* too_large = NULL;
  for (int axis = 0; axis < 3; ++axis) job.problem.fourier.grid[axis] = 20000;
  EXPECT_FAILURE(LADDER_UNSUPPORTED, job.plan(&job, &too_large, LADDER_HOST_ON_CPU, NULL),
                 "out of host memory");
  free_job(&job);

  job = bioheat_job(4, 3, 2, 1);
  EXPECT_NO_PLAN(job, changed.problem.bioheat.dt = 9, "dt = 9 s is unstable");
  EXPECT_NO_PLAN(job, changed.problem.bioheat.steps = 1000000001, "'steps' must be at most");
  EXPECT_NO_PLAN(job, changed.problem.bioheat.media = 1, "label 7, at x 0, y 0, z 0, is missing");
  EXPECT_NO_PLAN(job, changed.fixed.values = NULL, "'labels' is NULL");
  free_job(&job);

  job = overlap_add_job(1, 1, 1, 3, 2, 8, 1);
  EXPECT_NO_PLAN(job, changed.problem.overlap_add.hop = 0, "'hop' must be at least 1");
  EXPECT_NO_PLAN(job, ((float*)changed.fixed.values)[4] = INFINITY, "y[0, 0, 2, 0] is inf");
  free_job(&job);

  job = teukolsky_job(1, 1, 3);
  EXPECT_NO_PLAN(job, changed.problem.teukolsky.a = 2, "a black hole needs |a| < M");
  EXPECT_NO_PLAN(job, changed.problem.teukolsky.nr = 8, "do not fit a grid of 7");
  EXPECT_NO_PLAN(job, ((double*)changed.fixed.values)[6] = 2, "r[6]: the radius is 2");
  free_job(&job);
}

void test_bad_calls(void) {
  const ladder_peak peak = {1, 1, 1, LADDER_GAUSSIAN, 0};
  ladder_plan* plan = NULL;
  EXPECT_REFUSAL(ladder_peak_plan(NULL, LADDER_HOST, &peak), "'plan' is NULL");
  EXPECT_REFUSAL(ladder_peak_plan(&plan, LADDER_HOST, NULL), "'problem' is NULL");
  EXPECT_REFUSAL(ladder_peak_plan(&plan, (ladder_place)9, &peak), "9 is not a ladder_place");

  float numbers[8] = {0};
  const int64_t index = 0;
  EXPECT_OK(ladder_peak_plan(&plan, LADDER_HOST, &peak));
  EXPECT_REFUSAL(ladder_peak_run(plan, NULL, NULL, numbers, NULL), "'planes' is NULL");
  EXPECT_REFUSAL(ladder_peak_run(plan, numbers, NULL, NULL, NULL), "'peaks' is NULL");
  EXPECT_REFUSAL(ladder_peak_run(plan, numbers, &index, numbers + 4, NULL), "without has_index");
  EXPECT_REFUSAL(ladder_overlap_add_run(plan, numbers, numbers, NULL), "not for overlap_add");
  EXPECT(ladder_overlap_add_length(plan) == -1 && isnan(ladder_bioheat_dt(plan)));
  ladder_destroy(plan);
  ladder_destroy(NULL);

  Job job = fourier_job(1, 1, 1, 1, 1, 1e-4);
  plan = plan_job(&job, LADDER_HOST_ON_CPU, kPageable);
  EXPECT_REFUSAL(ladder_fourier_run(plan, numbers, NULL, numbers, NULL),
                 "needs ladder_fourier_run_double");
  ladder_destroy(plan);
  free_job(&job);

  job = teukolsky_job(1, 1, 3);
  plan = plan_job(&job, LADDER_HOST, kPageable);
  double source[6];
  const void *orbit = job.arrays[0].values, *th = job.arrays[1].values;
  EXPECT_REFUSAL(ladder_teukolsky_run(plan, orbit, th, -1, source, NULL), "from number -1 on");
  EXPECT_REFUSAL(ladder_teukolsky_run(plan, orbit, th, 5, source, NULL), "from number 5 on");
  ladder_destroy(plan);
  free_job(&job);
}

/* The run must write nothing, and the plan must still work afterwards. */
static void expect_value_refused(Job job, int input, size_t at, const void* value,
                                 const char* words) {
  ladder_plan* plan = plan_job(&job, with_gpu ? LADDER_HOST_ON_GPU : LADDER_HOST, kPageable);
  const Arguments arguments = lay_out(&job, (Layout){kPageable, kPageable, 0});
  const size_t unit = job.arrays[input].unit;
  char* place = (char*)arguments.arrays[input] + at * unit;
  memcpy(place, value, unit);
  EXPECT_REFUSAL(job.run(plan, arguments.arrays, NULL), words);
  for (int i = 0; i < kMostArrays; ++i) {
    EXPECT(job.arrays[i].answers == NULL || *(int32_t*)arguments.arrays[i] == -1);
  }
  memcpy(place, (char*)job.arrays[input].values + at * unit, unit);
  EXPECT_OK(job.run(plan, arguments.arrays, NULL));
  expect_answers(&arguments);
  release(&arguments);
  ladder_destroy(plan);
  free_job(&job);
}

void test_bad_values(void) {
  const float nan = NAN;
  expect_value_refused(peak_job(4, 3, 3, 1), 1, 2, &(int64_t){9}, "index[2] is 9, out of range");
  expect_value_refused(fourier_job(40000, 2, 1, 1, 0, 1e-4), 0, 3 * 39999 + 1, &nan,
                       "atom 39999 (from 0) has y = nan");
  expect_value_refused(fourier_job(9, 2, 1, 1, 1, 1e-4), 1, 8, &(double){INFINITY},
                       "atom 8 (from 0) has the weight inf");
  expect_value_refused(bioheat_job(64, 64, 33, 1), 2, 64 * 64 * 33 - 1, &nan,
                       "the sink at x 63, y 63, z 32 is nan");
  expect_value_refused(overlap_add_job(1, 2, 1, 3, 4, 2, 1), 0, 10, &nan, "z[0, 2, 1] is nan");
  expect_value_refused(overlap_add_job(1, 2, 1, 3, 4, 2, 1), 0, 0, &(float){1e38F}, "may overflow");
  expect_value_refused(teukolsky_job(200, 1, 2), 0, 11 * 199 + 1, &(double){0},
                       "orbit[199]: tp is 0");
  expect_value_refused(teukolsky_job(1, 2, 2), 1, 1, &(double){4}, "th[1]: the angle is 4");
}

void test_no_gpu(void) {
  Job job = fourier_job(9, 2, 2, 2, 0, 1e-4);
  ladder_plan* plan = NULL;
  EXPECT_FAILURE(LADDER_NO_GPU, job.plan(&job, &plan, LADDER_DEVICE, NULL), "there is no GPU");
  EXPECT_FAILURE(LADDER_NO_GPU, job.plan(&job, &plan, LADDER_HOST_ON_GPU, NULL), "there is no GPU");
  EXPECT_OK(job.plan(&job, &plan, LADDER_HOST, NULL));
  EXPECT(strcmp(ladder_summary(plan), "CPU: cpu_threads") == 0);
  ladder_destroy(plan);
  free_job(&job);
}
