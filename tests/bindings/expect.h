/* Assertions that name their line and what was being tried, and end the program. */
#ifndef EXPECT_H
#define EXPECT_H

#include <ladder/kernels.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of this thread, for the message of a failure. */
extern _Thread_local const char* trying;

#define EXPECT(condition)                                                                      \
  do {                                                                                         \
    if (condition) break;                                                                      \
    fprintf(stderr, "%s:%d: %s: not true: %s\nlast message: %s\n", __FILE__, __LINE__, trying, \
            #condition, ladder_message());                                                     \
    exit(EXIT_FAILURE);                                                                        \
  } while (0)

#define EXPECT_OK(call) EXPECT((call) == LADDER_OK)
#define EXPECT_FAILURE(status, call, words) \
  EXPECT((call) == (status) && strstr(ladder_message(), (words)) != NULL)
#define EXPECT_REFUSAL(call, words) EXPECT_FAILURE(LADDER_BAD_INPUT, call, words)

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
