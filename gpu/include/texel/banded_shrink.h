#pragma once

#include "texel/engine.h"

namespace texel {

/// An image that arrives in bands of whole rows, or of whole columns.
struct BandedSource {
    Size size;
    Format format;
    bool comesInColumns = false;
};

/// Steps that begin by shrinking, run on the CPU while their source arrives, so that it is never held whole.
/// The result is that of Engine::process(), to the bit.
class BandedShrink {
public:
    /// False for other steps, and where it would save no memory.
    static bool suits(const BandedSource& source, std::span<const Step> steps,
                      const RunOptions& options = {});

    /// Throws unless the steps suit it.
    BandedShrink(const BandedSource& source, std::span<const Step> steps, const RunOptions& options = {});
    ~BandedShrink();

    /// The band's origin is its place in the source, and its pixels are not kept. Any number of threads may
    /// call it. Bands may come in any order, but the further from a sweep, the more memory they take.
    void add(const Image& band);
    /// Throws unless every band has been added.
    Image finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace texel
