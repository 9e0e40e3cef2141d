#pragma once

#include "plan/pass.h"
#include "runtime/host/row_kernels.h"

namespace texel::host {

class HostPlane;

/// Turns stored rows into working pixels.
class RowDecoder {
public:
    explicit RowDecoder(const detail::Encoding& encoding, bool keepsNonFinite = false);

    void operator()(const void* stored, int count, Rgba* out, int outStride = 1) const {
        if (decode_)
            decode_(stored, count, tables_, out, outStride);
        else
            decodeAnyLayout(static_cast<const std::byte*>(stored), count, out, outStride);
    }
    /// The columns from `left` to `right` of a row, any of which may lie outside the plane.
    void withEdges(const HostPlane& plane, int left, int right, int row, Edge edge, Rgba* out) const;

private:
    void decodeAnyLayout(const std::byte* stored, int count, Rgba* out, int outStride) const;

    detail::Encoding encoding_;
    bool keepsNonFinite_;
    RowKernels::Decode decode_ = nullptr;
    DecodeTables tables_{};
    std::shared_ptr<const std::vector<float>> storage_;
};

/// Turns working pixels into stored rows.
class RowEncoder {
public:
    explicit RowEncoder(const detail::Encoding& encoding);
    /// May spoil the pixels, which need room for one more.
    void operator()(Rgba* pixels, int count, void* stored) const;

private:
    detail::Encoding encoding_;
    RowKernels::Encode encode_ = nullptr;
    std::optional<Formula> formula_;
};

/// Stored numbers in their lanes, as they are: no curve applies, and NaN and infinity stay.
void readSamples(const detail::Encoding& encoding, const std::byte* stored, int count, Rgba* out);

/// The same for one pixel at a time.
class SampleReader {
public:
    explicit SampleReader(const detail::Encoding& encoding);
    Rgba operator()(const std::byte* stored) const { return read_(stored, unit_, isData_); }

private:
    Rgba (*read_)(const std::byte*, float, bool) = nullptr;
    float unit_;
    bool isData_;
};

/// To straight colour, in place. There must be room for one pixel more.
void applyCurve(const TransferCurve& curve, bool encode, std::span<Rgba> pixels);

} // namespace texel::host
