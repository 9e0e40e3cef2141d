#include "metrics/miou/miou.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

using detail::ClassCount;

enum ClassTrouble : unsigned { HasFraction = 1, TableIsFull = 2 };

/// Open addressing. A key of 0 marks a free slot, so class 0 has the one past the end.
struct ClassTable {
    ClassCount* slots;
    unsigned size;
    unsigned* trouble;

    __device__ ClassCount& operator[](unsigned long long key) const {
        constexpr unsigned mostProbes = 64;
        const auto start = unsigned(key * 0x9e3779b97f4a7c15 >> 38);
        for (unsigned probe = 0; probe < mostProbes && key != 0; ++probe) {
            ClassCount& slot = slots[(start + probe) % size];
            if (const auto old = atomicCAS(&slot.key, 0, key); old == 0 || old == key)
                return slot;
        }
        if (key != 0)
            atomicOr(trouble, TableIsFull);
        return slots[size];
    }

    __device__ void add(unsigned long long a, unsigned long long b, unsigned count) const {
        if (count == 0)
            return;
        ClassCount& first = (*this)[a];
        atomicAdd(&first.inA, count);
        atomicAdd(&(a == b ? first : (*this)[b]).inB, count);
        if (a == b)
            atomicAdd(&first.inBoth, count);
    }
};

/// A thread goes down a column, and adds each run of one pair of classes at once.
__global__ void __launch_bounds__(sumThreads)
    countClasses(const __grid_constant__ Pair pair, detail::ClassRule rule, ClassTable table) {
    const int column = blockIdx.x * sumThreads + threadIdx.x;
    const int x = pair.region.x + column;
    const int end = column < pair.region.width ? min((blockIdx.y + 1) * sumRows, pair.region.height) : 0;
    unsigned long long runA = 0, runB = 0;
    unsigned length = 0;
    for (int row = blockIdx.y * sumRows; row < end && *static_cast<volatile unsigned*>(table.trouble) == 0;
         ++row) {
        const int y = pair.region.y + row;
        if ((countedLanes(pair, x, y) & rule.lanes) != rule.lanes)
            continue;
        unsigned long long a = 0, b = 0;
        if (!rule(pair.a.numbers, fetchSamples(pair.a.source, x, y), a) ||
            !rule(pair.b.numbers, fetchSamples(pair.b.source, x, y), b))
            atomicOr(table.trouble, HasFraction);
        if (a != runA || b != runB) {
            table.add(runA, runB, length);
            runA = a;
            runB = b;
            length = 0;
        }
        ++length;
    }
    table.add(runA, runB, length);
}

} // namespace
} // namespace texel::cuda

std::optional<std::vector<texel::detail::ClassCount>>
texel::detail::classesOnCuda(cuda::SurveyJob& job, ClassRule rule, std::size_t most) {
    using namespace cuda;
    for (unsigned size = 1 << 9; size <= std::max<std::size_t>(8 * most, 1 << 9); size *= 8) {
        const ClassTable table{job.zeroed<ClassCount>(size + 1), size, job.zeroed<unsigned>(1)};
        countClasses<<<gridFor(job.pair.region.size(), sumThreads, sumRows), sumThreads, 0, job.stream>>>(
            job.pair, rule, table);
        const unsigned trouble = job.read(table.trouble, 1)[0];
        if ((trouble & HasFraction) != 0)
            return {};
        if (trouble != 0)
            continue;
        std::vector<ClassCount> slots(size + 1);
        check(cudaMemcpyAsync(slots.data(), table.slots, slots.size() * sizeof(ClassCount),
                              cudaMemcpyDeviceToHost, job.stream));
        check(cudaStreamSynchronize(job.stream));
        std::erase_if(slots, [](const ClassCount& slot) { return slot.inA == 0 && slot.inB == 0; });
        return slots;
    }
    return {};
}
