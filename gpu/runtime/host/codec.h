#pragma once

#include "plan/pass.h"
#include "runtime/host/row_kernels.h"

#include <optional>
#include <span>

namespace texel::host {

/// Turns stored rows into working pixels.
class RowDecoder {
public:
    explicit RowDecoder(const detail::Encoding& encoding);
    void operator()(const void* stored, int count, Rgba* out, int outStride = 1) const {
        decode_(stored, count, tables_, out, outStride);
    }

private:
    RowKernels::Decode decode_;
    DecodeTables tables_{};
    std::shared_ptr<const std::vector<float>> storage_;
};

/// Turns working pixels into stored rows.
class RowEncoder {
public:
    explicit RowEncoder(const detail::Encoding& encoding);
    /// May spoil the pixels.
    void operator()(Rgba* pixels, int count, void* stored) const;

private:
    RowKernels::Encode encode_;
    detail::Encoding encoding_;
    std::optional<Formula> formula_;
};

/// To straight colour, in place. There must be room for one pixel more.
void applyCurve(const TransferCurve& curve, bool encode, std::span<Rgba> pixels);

} // namespace texel::host
