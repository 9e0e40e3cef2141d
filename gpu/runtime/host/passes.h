#pragma once

#include "runtime/host/host_plane.h"

// One function, and one file, for each kind of pass. Each fills the needed part of `target`.
namespace texel::host {

struct Job {
    const detail::Pass& pass;
    const HostPlane& source;
    HostPlane& target;
    std::stop_token stop;
    std::span<const detail::PlanePtr> operands;
};

void run(const detail::Remap& remap, const Job& job);
void run(const detail::Convert& convert, const Job& job);
void run(const detail::Resample& resample, const Job& job);
void run(const detail::Pointwise& pointwise, const Job& job);
void run(const detail::Rotate& rotate, const Job& job);

void compose(HostPlane& frame, std::uint32_t background, std::span<const detail::Layer> layers,
             const TransferCurve& display);

detail::Measurement<detail::ErrorTotals> errors(const detail::Comparison& comparison,
                                                std::vector<Difference>* worst, const std::stop_token& stop);
detail::Measurement<double> ssimLoss(const detail::Comparison& comparison, int channels,
                                     const std::stop_token& stop);
detail::Measurement<double> flip(const detail::Comparison& comparison, const detail::FlipFilters& filters,
                                 const std::stop_token& stop);
Histogram histogram(const detail::MeasuredImage& image, Rect region, const std::stop_token& stop);

} // namespace texel::host
