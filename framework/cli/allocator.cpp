#include "cli/allocator.hpp"

#include "cli/memory_guard.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

void voxflow::cli::tune_allocator() {
    // Bricks of a few megabytes come and go by the thousand. Left to itself, glibc hands each back to the kernel,
    // and the page faults of the next one cost more than thresholding it.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    // Without this padding, a thread's heap grows by one system call for each page.
    mallopt(M_TOP_PAD, 64 << 20);
}

/// Checks large blocks against the memory limit. Small ones are left to the watch, since code that allocates them in a
/// destructor or under a lock does not expect to fail. It also asks for huge pages under large arrays. Faulting in a
/// mesh page by page takes a third of a job such as slicing it.
void* operator new(std::size_t size) {
    void* memory = std::malloc(size > 0 ? size : 1);
    if (memory == nullptr) throw std::bad_alloc();
    constexpr std::size_t page = 4096, checked = 256 << 10, large = 6 << 20;
    try {
        if (size >= checked) voxflow::cli::admit_allocation(memory, size);
    } catch (...) {
        std::free(memory);
        throw;
    }
    if (size >= large) {
        // `madvise` takes whole pages, so the bytes before the first page boundary are skipped.
        const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % page;
        madvise(static_cast<char*>(memory) + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
    }
    return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
