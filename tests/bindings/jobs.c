#include "jobs.h"

#include <complex.h>
#include <math.h>

#include "expect.h"

static const double kPi = 3.14159265358979323846;

static Array input(size_t count, size_t unit) {
  return (Array){count, unit, .values = calloc(count + 1, unit)};
}

static Array output(size_t count, size_t unit) {
  return (Array){count, unit, .answers = calloc(count + 1, sizeof(double))};
}

/* The ith of some numbers from -0.5 to 0.5 that float holds exactly. */
static float noise(uint64_t i) {
  i = (i + 1) * 0x9e3779b97f4a7c15;
  i = (i ^ i >> 31) * 0xbf58476d1ce4e5b9;
  return (float)(i >> 40) / (1 << 24) - 0.5F;
}

static Array noisy_floats(size_t count, uint64_t start) {
  const Array array = input(count, sizeof(float));
  for (size_t i = 0; i < count; ++i) ((float*)array.values)[i] = noise(start + i);
  return array;
}

static ladder_status plan_peak(const Job* job, ladder_plan** plan, ladder_place place,
                               const void* fixed) {
  (void)fixed;
  return ladder_peak_plan(plan, place, &job->problem.peak);
}

static ladder_status run_peak(ladder_plan* plan, void* const* arrays, ladder_stream stream) {
  return ladder_peak_run(plan, arrays[0], arrays[1], arrays[2], stream);
}

/* The parabolic fit is exact on a paraboloid. */
Job peak_job(int n, int h, int w, int has_index) {
  Job job = {.plan = plan_peak, .run = run_peak, .tolerance = 1e-3};
  snprintf(job.name, sizeof job.name, "peak %d x %d x %d, has_index %d", n, h, w, has_index);
  ladder_peak* problem = &job.problem.peak;
  *problem = ladder_peak_defaults();
  problem->n = n, problem->h = h, problem->w = w, problem->has_index = has_index;

  job.arrays[0] = input((size_t)n * h * w, sizeof(float));
  if (has_index) job.arrays[1] = input(n, sizeof(int64_t));
  job.arrays[2] = output(4 * (size_t)n, sizeof(float));
  float* value = job.arrays[0].values;
  for (int p = 0; p < n; ++p) {
    const int column = 1 + 5 * p % (w - 2), row = 1 + 3 * p % (h - 2);
    const double x = column + 0.25, y = row - 0.125;
    for (int j = 0; j < h; ++j) {
      for (int i = 0; i < w; ++i) *value++ = (float)(9 - (i - x) * (i - x) - (j - y) * (j - y));
    }
    if (has_index) ((int64_t*)job.arrays[1].values)[p] = row * w + column;
    const double peak[] = {x, y, 9 - 0.25 * 0.25 - 0.125 * 0.125, 0};
    memcpy(job.arrays[2].answers + 4 * p, peak, sizeof peak);
  }
  return job;
}

static ladder_status plan_fourier(const Job* job, ladder_plan** plan, ladder_place place,
                                  const void* fixed) {
  (void)fixed;
  return ladder_fourier_plan(plan, place, &job->problem.fourier);
}

static ladder_status run_fourier(ladder_plan* plan, void* const* arrays, ladder_stream stream) {
  return ladder_fourier_run(plan, arrays[0], arrays[1], arrays[2], stream);
}

static ladder_status run_rich_fourier(ladder_plan* plan, void* const* arrays,
                                      ladder_stream stream) {
  return ladder_fourier_run_double(plan, arrays[0], arrays[1], arrays[2], stream);
}

/* The direct sum, at as many k as is quick. No |k| is small, so that every sum is of the order of
 * the root of n. */
Job fourier_job(int n, int nx, int ny, int nz, int rich, double tolerance) {
  Job job = {.plan = plan_fourier, .run = rich ? run_rich_fourier : run_fourier};
  snprintf(job.name, sizeof job.name, "fourier %d atoms, %d x %d x %d, rich %d", n, nx, ny, nz,
           rich);
  job.problem.fourier =
      (ladder_fourier){n,         {nx, ny, nz},          {30, -7, 2},        {1, 2, -1},
                       tolerance, .double_points = rich, .has_weights = rich};
  job.tolerance = 10 * tolerance * sqrt(n);
  const ladder_fourier* problem = &job.problem.fourier;

  job.arrays[0] = rich ? input(3 * (size_t)n, sizeof(double)) : noisy_floats(3 * (size_t)n, 0);
  if (rich) job.arrays[1] = input(n, sizeof(double));
  job.arrays[2] = output(2 * (size_t)nx * ny * nz, sizeof(float));
  double complex* sums = (double complex*)job.arrays[2].answers;
  const int stride = (1 + (int)(1.0 * n * nx * ny * nz / 4e6)) | 1;
  for (int i = 0; i < 2 * nx * ny * nz; ++i) job.arrays[2].answers[i] = i / 2 % stride ? NAN : 0;
  for (int atom = 0; atom < n; ++atom) {
    const double r[] = {noise(3 * atom), noise(3 * atom + 1), noise(3 * atom + 2)};
    const double weight = rich ? 1 + noise(3 * n + atom) : 1;
    if (rich) memcpy((double*)job.arrays[0].values + 3 * atom, r, sizeof r);
    if (rich) ((double*)job.arrays[1].values)[atom] = weight;
    for (int k = 0; k < nx * ny * nz; k += stride) {
      const int at[] = {k % nx, k / nx % ny, k / nx / ny};
      double turns = 0;
      for (int a = 0; a < 3; ++a) turns += (problem->kmin[a] + at[a] * problem->kstep[a]) * r[a];
      sums[k] += weight * cexp(2 * kPi * I * turns);
    }
  }
  return job;
}

const ladder_tissue kGreyMatter = {7, 1045, 3696, 0.55, 764, 0};

static ladder_status plan_bioheat(const Job* job, ladder_plan** plan, ladder_place place,
                                  const void* labels) {
  const ladder_tissue tissues[] = {{.label = 0, .fixed = 1}, kGreyMatter};
  return ladder_bioheat_plan(plan, place, &job->problem.bioheat, labels, tissues);
}

static ladder_status run_bioheat(ladder_plan* plan, void* const* arrays, ladder_stream stream) {
  return ladder_bioheat_run(plan, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], stream);
}

/* In one tissue, a product of cosines keeps its shape and decays, while even heating adds to it. */
Job bioheat_job(int nx, int ny, int nz, int steps) {
  Job job = {.plan = plan_bioheat, .run = run_bioheat, .tolerance = 1e-4};
  snprintf(job.name, sizeof job.name, "bioheat %d x %d x %d, %d steps", nx, ny, nz, steps);
  job.problem.bioheat = (ladder_bioheat){{nx, ny, nz}, 2, steps, {1, 1.2, 0.8}, 0.5, 36};
  const ladder_bioheat* problem = &job.problem.bioheat;
  const double source = 9e5, sink = 2e5;

  const double gain = problem->dt / (kGreyMatter.density * kGreyMatter.specific_heat);
  const double cooling = kGreyMatter.perfusion / 6e7 * kGreyMatter.density * 1050 * 3617;
  double loss = cooling, waves[3];
  for (int a = 0; a < 3; ++a) {
    waves[a] = problem->grid[a] > 1 ? kPi / (double)problem->grid[a] : 0;
    loss += 2 * kGreyMatter.conductivity * (1 - cos(waves[a])) / pow(1e-3 * problem->spacing[a], 2);
  }
  const double crest = cos(waves[0] / 2) * cos(waves[1] / 2) * cos(waves[2] / 2);
  double height = 1, level = 0, hottest = crest;
  for (int step = 0; step < steps; ++step) {
    height *= 1 - gain * loss;
    level += gain * (source - sink - cooling * level);
    hottest = fmax(hottest, level + height * crest);
  }

  const size_t voxels = (size_t)nx * ny * nz;
  job.fixed = input(voxels, 1);
  memset(job.fixed.values, kGreyMatter.label, voxels);
  for (int i = 0; i < 3; ++i) job.arrays[i] = input(voxels, sizeof(float));
  job.arrays[3] = output(voxels, sizeof(float));
  job.arrays[4] = output(1, sizeof(float));
  job.arrays[4].answers[0] = problem->blood + hottest;
  for (int i = 0; i < nx * ny * nz; ++i) {
    const int x = i % nx, y = i / nx % ny, z = i / nx / ny;
    const double shape =
        cos(waves[0] * (x + 0.5)) * cos(waves[1] * (y + 0.5)) * cos(waves[2] * (z + 0.5));
    ((float*)job.arrays[0].values)[i] = (float)(problem->blood + shape);
    ((float*)job.arrays[1].values)[i] = (float)source;
    ((float*)job.arrays[2].values)[i] = (float)sink;
    job.arrays[3].answers[i] = problem->blood + level + height * shape;
  }
  return job;
}

static ladder_status plan_overlap_add(const Job* job, ladder_plan** plan, ladder_place place,
                                      const void* y) {
  return ladder_overlap_add_plan(plan, place, &job->problem.overlap_add, y);
}

static ladder_status run_overlap_add(ladder_plan* plan, void* const* arrays, ladder_stream stream) {
  return ladder_overlap_add_run(plan, arrays[0], arrays[1], stream);
}

/* The sum as it is defined. */
Job overlap_add_job(int A, int B, int C, int E, int R, int hop, int z_step) {
  Job job = {.plan = plan_overlap_add, .run = run_overlap_add};
  snprintf(job.name, sizeof job.name, "overlap_add B %d, C %d, E %d, R %d", B, C, E, R);
  job.problem.overlap_add = (ladder_overlap_add){A, B, C, E, R, hop, z_step};
  const int D = (R - 1) / z_step + 1, length = E + hop * (D - 1);

  job.fixed = noisy_floats(2 * (size_t)A * C * E * B, 1 << 30);
  job.arrays[0] = noisy_floats(2 * (size_t)A * R * B, 0);
  job.arrays[1] = output(2 * (size_t)C * length, sizeof(float));
  const float complex *y = job.fixed.values, *z = job.arrays[0].values;
  double complex* x = (double complex*)job.arrays[1].answers;
  for (int tap = 0; tap < A * C * E * B; ++tap) {
    const int b = tap % B, e = tap / B % E, c = tap / B / E % C, a = tap / B / E / C;
    for (int d = 0; d < D; ++d) {
      x[c * length + e + hop * d] += (double complex)y[tap] * z[(a * R + z_step * d) * B + b];
    }
  }
  for (int i = 0; i < C * length; ++i) job.tolerance = fmax(job.tolerance, 1e-5 * cabs(x[i]));
  return job;
}

static ladder_status plan_teukolsky(const Job* job, ladder_plan** plan, ladder_place place,
                                    const void* r) {
  return ladder_teukolsky_plan(plan, place, &job->problem.teukolsky, r);
}

static ladder_status run_teukolsky(ladder_plan* plan, void* const* arrays, ladder_stream stream) {
  return ladder_teukolsky_run(plan, arrays[0], arrays[1], kFirstRadius, arrays[2], stream);
}

/* Case g03 of golden.json at every point, between other radii. */
Job teukolsky_job(int steps, int nth, int nr) {
  Job job = {.plan = plan_teukolsky, .run = run_teukolsky, .tolerance = 1e-12 * 19.74530905121713};
  snprintf(job.name, sizeof job.name, "teukolsky %d x %d x %d", steps, nth, nr);
  const int grid = nr + 2 * kFirstRadius;
  job.problem.teukolsky = (ladder_teukolsky){
      steps,  nth,   nr, grid, -2, 1.25, 0.99, 1, 0.9573793207735692, 2.7505018763955813,
      0.1504, 0.0499};
  const ladder_particle particle = {
      9.549777921206571,     0.7185832392804566,     3.0041310822119383,    -0.027772145646703675,
      0.0015988996960266213, 2.0498744609150454e-05, 0.013563688696302537,  0.0015099948117138534,
      -6.57514197097803e-05, 0.05638308591930498,    -0.0013842255609009904};

  job.fixed = input(grid, sizeof(double));
  for (int i = 0; i < grid; ++i) {
    const int inside = i >= kFirstRadius && i < kFirstRadius + nr;
    ((double*)job.fixed.values)[i] = inside ? 9.546234979839758 : 9;
  }
  job.arrays[0] = input(steps * (sizeof particle / sizeof(double)), sizeof(double));
  for (int s = 0; s < steps; ++s) ((ladder_particle*)job.arrays[0].values)[s] = particle;
  job.arrays[1] = input(nth, sizeof(double));
  for (int j = 0; j < nth; ++j) ((double*)job.arrays[1].values)[j] = 0.708742617535569;
  job.arrays[2] = output(2 * (size_t)steps * nth * nr, sizeof(double));
  for (size_t i = 0; i < job.arrays[2].count; ++i) {
    job.arrays[2].answers[i] = i % 2 == 0 ? -0.677274024668204 : -2.336841075650981;
  }
  return job;
}

int make_jobs(Job* jobs, int large) {
  Job* next = jobs;
  *next++ = peak_job(5, 9, 7, 0);
  *next++ = peak_job(33, 9, 7, 1);
  *next++ = peak_job(0, 4, 4, 1);
  *next++ = peak_job(3, 150, 151, 0);
  *next++ = fourier_job(300, 6, 5, 4, 0, 1e-4);
  *next++ = fourier_job(200, 3, 4, 5, 1, 1e-6);
  *next++ = fourier_job(20000, 32, 30, 28, 0, 1e-4);
  *next++ = fourier_job(0, 2, 3, 4, 1, 1e-4);
  *next++ = bioheat_job(12, 10, 9, 7);
  *next++ = overlap_add_job(2, 3, 2, 13, 11, 4, 2);
  *next++ = teukolsky_job(2, 3, 5);
  if (large) {
    *next++ = peak_job(14000, 33, 31, 0);
    *next++ = fourier_job(1000000, 48, 40, 36, 1, 1e-4);
    *next++ = fourier_job(60000, 40, 36, 32, 0, 1e-6);
    *next++ = fourier_job(2000, 1000, 16, 16, 0, 1e-4);
    *next++ = bioheat_job(96, 80, 64, 7);
    *next++ = bioheat_job(1024, 1, 128, 5);
    *next++ = overlap_add_job(1, 2, 2, 64, 20001, 4, 1);
    *next++ = overlap_add_job(1, 16, 8, 64, 2001, 8, 1);
    *next++ = teukolsky_job(160, 8, 240);
  }
  return (int)(next - jobs);
}

void free_job(Job* job) {
  free(job->fixed.values);
  for (int i = 0; i < kMostArrays; ++i) {
    free(job->arrays[i].values);
    free(job->arrays[i].answers);
  }
}
