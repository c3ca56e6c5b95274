/* Inputs with known answers, in one form for all five problems. */
#ifndef JOBS_H
#define JOBS_H

#include <ladder/kernels.h>
#include <stddef.h>

enum { kMostArrays = 5 };

/* An argument of a run. */
typedef struct {
  size_t count;
  /* The size of a number. Outputs hold floats or doubles. */
  size_t unit;
  /* An input's values; NULL for an output, or for an input that is left out. */
  void* values;
  /* An output's. NaN stands for any finite number. */
  double* answers;
} Array;

typedef struct Job {
  char name[80];
  union {
    ladder_peak peak;
    ladder_fourier fourier;
    ladder_bioheat bioheat;
    ladder_overlap_add overlap_add;
    ladder_teukolsky teukolsky;
  } problem;
  /* What the plan is given besides. */
  Array fixed;
  ladder_status (*plan)(const struct Job*, ladder_plan**, ladder_place, const void* fixed);
  ladder_status (*run)(ladder_plan*, void* const* arrays, ladder_stream);
  Array arrays[kMostArrays];
  double tolerance;
} Job;

/* Arrays: planes, index, peaks. */
Job peak_job(int n, int h, int w, int has_index);
/* Arrays: points, weights, sums. A `rich` job has double points and weights. */
Job fourier_job(int n, int nx, int ny, int nz, int rich, double tolerance);
/* Arrays: start, source, sink, temperature, hottest. */
Job bioheat_job(int nx, int ny, int nz, int steps);
/* Arrays: z, x. */
Job overlap_add_job(int A, int B, int C, int E, int R, int hop, int z_step);
/* Arrays: orbit, th, source. */
Job teukolsky_job(int steps, int nth, int nr);

extern const ladder_tissue kGreyMatter;
/* Where a teukolsky job's radii start in its grid. */
enum { kFirstRadius = 2 };

/* Small jobs of every kind and, if `large`, some that reach `best`'s other choices. */
enum { kMostJobs = 24 };
int make_jobs(Job* jobs, int large);
void free_job(Job* job);

#endif
