/* Ladder's five problems as a C library: plan once, run many times. The manual is library.md.
 *
 * Arrays are in C order, and triples in x, y, z order. A complex array holds real and imaginary
 * parts in turn, as `float complex`, std::complex, cuComplex and Fortran's complex all do.
 * A plan keeps its own copy of all that it was given. It serves one run at a time; separate plans
 * may be used from separate threads. */
#ifndef LADDER_KERNELS_H
#define LADDER_KERNELS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ladder_status {
  LADDER_OK = 0,
  /* A size, parameter, pointer or value was refused. No output was written. */
  LADDER_BAD_INPUT = 1,
  /* The plan needs a GPU, and there is none that can run this build. */
  LADDER_NO_GPU = 2,
  /* Valid, but not possible here: out of memory, or a run that a stream capture cannot hold. */
  LADDER_UNSUPPORTED = 3,
  /* A CUDA call failed. */
  LADDER_FAILED = 4
} ladder_status;

/* Why this thread's last failed call failed. Valid until its next failure. */
const char* ladder_message(void);

/* Where the arrays of a plan's runs will be, and what computes. The GPU is the current one. */
typedef enum ladder_place {
  /* Host arrays, on whichever of the CPU and the GPU should be faster. Needs no GPU. */
  LADDER_HOST = 0,
  /* Device or managed arrays. A run enqueues its work on the stream. Host arrays may be mixed in:
   * they are copied, and the run then returns when it is done. */
  LADDER_DEVICE = 1,
  LADDER_HOST_ON_CPU = 2,
  LADDER_HOST_ON_GPU = 3
} ladder_place;

/* A cudaStream_t, named without the CUDA headers. NULL is the default stream. */
typedef struct CUstream_st* ladder_stream;

/* A function that makes a plan sets it to NULL on failure. */
typedef struct ladder_plan ladder_plan;

/* What the plan chose, such as "NVIDIA H100 80GB HBM3: lane_groups" or "CPU: cpu_threads". */
const char* ladder_summary(const ladder_plan* plan);

/* 1 if every run returns only when it is done, and so cannot be captured in a graph; else 0. */
int ladder_waits(const ladder_plan* plan);

/* The plan's runs must have finished. NULL is allowed. */
void ladder_destroy(ladder_plan* plan);

/* Each problem has a description. Start from its defaults, in which every size is -1 and must be
 * set. The fields are named as the parameters that `ladder list` shows. */

/* peak: the sub-pixel maximum of many planes. */

enum { LADDER_PARABOLIC = 0, LADDER_GAUSSIAN = 1 };

typedef struct ladder_peak {
  int64_t n, h, w; /* planes, rows, columns */
  int fit;         /* LADDER_PARABOLIC (the default) or LADDER_GAUSSIAN */
  int has_index;   /* whether runs bring the maxima's positions; default 0 */
} ladder_peak;

ladder_peak ladder_peak_defaults(void);
ladder_status ladder_peak_plan(ladder_plan** plan, ladder_place place, const ladder_peak* problem);

/* planes [n, h, w]; index [n], flat positions within a plane, or NULL without has_index;
 * peaks [n, 4]: x, y, the maximum and flags. */
ladder_status ladder_peak_run(ladder_plan* plan, const float* planes, const int64_t* index,
                              float* peaks, ladder_stream stream);

/* fourier: the sum over atoms of weight exp(2 pi i k.r), for k = kmin + (i, j, l) kstep. */

typedef struct ladder_fourier {
  int64_t n;         /* atoms */
  int64_t grid[3];   /* values of k on each axis */
  double kmin[3];    /* default -0.5 */
  double kstep[3];   /* default 0.02 */
  double tolerance;  /* default 1e-4 */
  int double_points; /* whether runs use ladder_fourier_run_double; default 0 */
  int has_weights;   /* default 0 */
} ladder_fourier;

ladder_fourier ladder_fourier_defaults(void);
ladder_status ladder_fourier_plan(ladder_plan** plan, ladder_place place,
                                  const ladder_fourier* problem);

/* points [n, 3]; weights [n], or NULL without has_weights; sums complex float [grid z, y, x].
 * A run may wait for the stream, to check its own accuracy: see ladder_waits. */
ladder_status ladder_fourier_run(ladder_plan* plan, const float* points, const double* weights,
                                 void* sums, ladder_stream stream);
ladder_status ladder_fourier_run_double(ladder_plan* plan, const double* points,
                                        const double* weights, void* sums, ladder_stream stream);

/* bioheat: Pennes' equation in a body of many tissues. */

typedef struct ladder_tissue {
  int32_t label;
  double density;       /* kg/m3 */
  double specific_heat; /* J/(kg K) */
  double conductivity;  /* W/(m K) */
  double perfusion;     /* ml/(min kg) */
  int fixed;            /* 1 if its voxels keep their temperature, else 0 */
} ladder_tissue;

typedef struct ladder_bioheat {
  int64_t grid[3];   /* voxels */
  int64_t media;     /* the number of tissues */
  int64_t steps;     /* that one run takes, up to 1e9; default 100 */
  double spacing[3]; /* mm; default 1 */
  double dt;         /* seconds; the default, 0, takes 0.9 of the stability limit */
  double blood;      /* degrees Celsius; default 37 */
} ladder_bioheat;

ladder_bioheat ladder_bioheat_defaults(void);

/* labels [grid z, y, x]; tissues [media]. */
ladder_status ladder_bioheat_plan(ladder_plan** plan, ladder_place place,
                                  const ladder_bioheat* problem, const uint8_t* labels,
                                  const ladder_tissue* tissues);
ladder_status ladder_bioheat_plan_int32(ladder_plan** plan, ladder_place place,
                                        const ladder_bioheat* problem, const int32_t* labels,
                                        const ladder_tissue* tissues);

/* The plan's time step in seconds, or NaN if it is not a bioheat plan. */
double ladder_bioheat_dt(const ladder_plan* plan);

/* Volumes are [grid z, y, x]. `start` is in degrees Celsius, and NULL for `blood` everywhere;
 * `source` and `sink` are in W/m3, and NULL for none. `temperature` may be `start`. `hottest` is
 * one value, the highest temperature at the start or after any step, and may be NULL. */
ladder_status ladder_bioheat_run(ladder_plan* plan, const float* start, const float* source,
                                 const float* sink, float* temperature, float* hottest,
                                 ladder_stream stream);

/* overlap_add: x[c][e + hop d] = the sum over a, b, d, e of y[a][c][e][b] z[a][z_step d][b]. */

typedef struct ladder_overlap_add {
  int64_t A, B;   /* sets of signals, and interleaved signals in a set */
  int64_t C;      /* output channels */
  int64_t E;      /* taps of a filter */
  int64_t R;      /* rows of z */
  int64_t hop;    /* default 8 */
  int64_t z_step; /* default 1 */
} ladder_overlap_add;

ladder_overlap_add ladder_overlap_add_defaults(void);

/* y complex float [A, C, E, B]. */
ladder_status ladder_overlap_add_plan(ladder_plan** plan, ladder_place place,
                                      const ladder_overlap_add* problem, const void* y);

/* E + hop (ceil(R / z_step) - 1), or -1 if it is not an overlap_add plan. */
int64_t ladder_overlap_add_length(const ladder_plan* plan);

/* z complex float [A, R, B]; x complex float [C, length]. */
ladder_status ladder_overlap_add_run(ladder_plan* plan, const void* z, void* x,
                                     ladder_stream stream);

/* teukolsky: the source term of a particle that orbits a black hole. */

/* One time step of an orbit. tp is the particle's theta. */
typedef struct ladder_particle {
  double rp, tp, phip;
  double drdt, d2rdt2, d3rdt3;
  double dthdt, d2thdt2, d3thdt3;
  double dphidt, d2phidt2;
} ladder_particle;

typedef struct ladder_teukolsky {
  int64_t steps, nth, nr; /* time steps, angles and radii of one run */
  int64_t grid;           /* radii in the whole grid, at least nr */
  int64_t mm;             /* the azimuthal mode; default 2 */
  double M, a;            /* the hole's mass and spin; default 1, 0.9 */
  double nmu, E, lz;      /* the particle's mass, energy and angular momentum; 1, 0.94, 2.65 */
  double wr, wt;          /* the Gaussian's widths; default 0.2, 0.1 */
} ladder_teukolsky;

ladder_teukolsky ladder_teukolsky_defaults(void);

/* r [grid]. */
ladder_status ladder_teukolsky_plan(ladder_plan** plan, ladder_place place,
                                    const ladder_teukolsky* problem, const double* r);

/* orbit [steps]; th [nth]; source complex double [steps, nth, nr], at the radii from r[first] on.
 */
ladder_status ladder_teukolsky_run(ladder_plan* plan, const ladder_particle* orbit,
                                   const double* th, int64_t first, void* source,
                                   ladder_stream stream);

/* teukolsky for Fortran programs that `call csource(...)`, on the CPU and from any thread. */

/* Sets the constants and the grid r [n] for the whole process. `status` gets a ladder_status. */
void csource_setup_(const double* M, const double* a, const double* nmu, const int* mm,
                    const double* E, const double* lz, const double* wr, const double* wt,
                    const double* r, const int* n, int* status);

/* tre[k] + i tim[k] is the source at the angle th and the radius r[ip - 119 + k], for k from 0 to
 * 239. `r` must hold the grid of csource_setup_. On failure all outputs are NaN. */
void csource_(const double* th, const double* rp, const double* phip, const double* tp,
              const double* drdt, const double* d2rdt2, const double* d3rdt3, const double* dthdt,
              const double* d2thdt2, const double* d3thdt3, const double* dphidt,
              const double* d2phidt2, const double* r, double* tre, double* tim, const int* ip);

/* The status of the first csource_ to fail, in any thread, since this was last called; its message
 * becomes ladder_message(). That failure was also written to standard error. */
void csource_status_(int* status);

#ifdef __cplusplus
}
#endif

#endif
