#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <oneapi/tbb/global_control.h>

int main(int count, char** words) {
    // Tests ask for more threads than a small machine has cores, and a run never enlarges TBB's pool.
    const tbb::global_control pool(tbb::global_control::max_allowed_parallelism, 16);
    return doctest::Context(count, words).run();
}
