#ifndef TESTS_H
#define TESTS_H

#include "memory.h"

/* These run on the CPU, or with_gpu on the GPU. */
void test_answers(void);
void test_optional_volumes(void);
void test_threads(void);
void test_bad_values(void);

void test_defaults(void);
void test_bad_plans(void);
void test_bad_calls(void);
void test_csource_threads(void);
void test_no_gpu(void);

/* These need a GPU. */
void test_device_memory(void);
void test_bad_values_on_the_device(void);
void test_many_addresses(void);
void test_capture(void);
void test_callers_cuda_state(void);
void test_host_allocations(void);
void test_device_allocations(void);

/* The default stream on the CPU. */
ladder_stream make_stream(void);
void wait_for(ladder_stream stream);
void destroy_stream(ladder_stream stream);

#endif
