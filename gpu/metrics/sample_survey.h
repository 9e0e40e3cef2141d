#pragma once

#include "base/build.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

#include <bit>

namespace texel::detail {

/// Adds up `ErrorOf(a, b - a)` over the images' own channels. For the GPU, a .cu file defines
/// sumOnCuda(job, ErrorOf, lanes).
template <typename ErrorOf>
class SampleSurvey : public Survey {
public:
    struct Result {
        double mean;
        double largest;
    };

    /// Alpha counts only in stored units.
    static Result of(Surveyor& pair, Reading reading) {
        const unsigned lanes = pair.ownLanes(reading == Reading::StoredUnits);
        const Totals totals = pair.totals(SampleSurvey(lanes), reading);
        return {totals.sums[0] / double(pair.size().pixels() * std::popcount(lanes)), totals.largest};
    }

    int reach() const override { return 0; }
    int grain() const override { return 1; }
    Totals onHost(const host::SurveyJob& job) const override {
        return sumOverSamples(job, ErrorOf{}, lanes_);
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return sumOnCuda(job, ErrorOf{}, lanes_);
        return {};
    }

private:
    explicit SampleSurvey(unsigned lanes) : lanes_(lanes) {}

    unsigned lanes_;
};

} // namespace texel::detail
