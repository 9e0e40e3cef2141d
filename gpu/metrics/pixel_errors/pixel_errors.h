#pragma once

#include "plan/survey.h"

namespace texel::detail {

/// One trip finds all that is known of single pixels. Its map is the channel that differs most: B - A, or its
/// size.
class PixelErrorSurvey : public Survey {
public:
    /// Of Transparent, all that counts is whether it is 0, and the last two are only counted in data. The
    /// one maximum is how far any value lies from the middle of 0 to 1.
    enum Sum { SquaredError, Differing, NonFinite, Transparent, CountedPixels, CountedSamples, sumCount };
    /// It can name the worst pixel of each block of this side.
    static constexpr int block = 64;

    explicit PixelErrorSurvey(bool namesPlaces, bool mapIsSigned = false)
        : namesPlaces_(namesPlaces), mapIsSigned_(mapIsSigned) {}

    int reach() const override { return 0; }
    int grain() const override { return block; }
    Totals onHost(const host::SurveyJob& job) const override;
    Totals onCuda(cuda::SurveyJob& job) const override;

private:
    bool namesPlaces_;
    bool mapIsSigned_;
};

Totals pixelErrorsOnCuda(cuda::SurveyJob& job, bool namesPlaces, bool mapIsSigned);

} // namespace texel::detail
