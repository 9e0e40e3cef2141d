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
void run(const detail::Neighbourhood& filter, const Job& job);
void run(const detail::WholeImage& whole, const Job& job);
void run(const detail::Colorize& colorize, const Job& job);

void run(const detail::Renumbering& work, const Job& job);
/// For Pass::onlyLimits().
void limitRinging(const Job& job);

void compose(HostPlane& frame, std::uint32_t background, std::span<const detail::Layer> layers,
             const TransferCurve& display);

} // namespace texel::host
