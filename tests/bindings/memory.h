/* A job's arrays, laid out in the kinds of memory that a caller may have. */
#ifndef MEMORY_H
#define MEMORY_H

#include "jobs.h"

typedef enum { kPageable, kPinned, kDevice, kManaged } Kind;

typedef struct {
  Kind inputs, outputs;
  /* Arrays start one number past a multiple of 16 bytes. */
  int shifted;
} Layout;

typedef struct {
  const Job* job;
  Layout layout;
  void* arrays[kMostArrays];
} Arguments;

/* Inputs hold the job's values. Outputs, and a margin around each array, hold NaN. */
Arguments lay_out(const Job* job, Layout layout);
/* An empty array is passed as NULL, and so lies nowhere. */
int has_host_arrays(const Arguments* arguments);
void release(const Arguments* arguments);

/* The job's fixed array is in memory of this kind, and is spoilt as soon as the plan is made. */
ladder_plan* plan_job(const Job* job, ladder_place place, Kind kind);

/* Between any kinds of memory, and complete on return. */
void copy(void* to, const void* from, size_t bytes);

void poison_outputs(const Arguments* arguments);
void expect_values(const Job* job, const Array* expected, const void* output);
/* Also expects the inputs and the margins to be unchanged. */
void expect_answers(const Arguments* arguments);

/* Set by main() for the tests that need a GPU. */
extern int with_gpu;

#endif
