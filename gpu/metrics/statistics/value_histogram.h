#pragma once

#include "metrics/statistics/tally.h"

namespace texel::detail {

/// From a number to its bin.
struct Binning {
    NoData noData;
    double knee;
    /// Of the first bin, and bins for each unit; both after the logarithm, if there is one.
    double start;
    double scale;
    int bins;

    /// -1 for one that is not counted.
    TEXEL_SHARED int operator()(double number) const {
        if (!math::isFinite(number) || number == noData.number)
            return -1;
        const double place = ((knee > 0 ? asinhf(float(number / knee)) : number) - start) * scale;
        return place > 0 ? (place < bins ? int(place) : bins - 1) : 0;
    }
};

/// `mostBins` counts for each of four channels.
Totals binsOnCuda(cuda::SurveyJob& job, const Binning& binning);

} // namespace texel::detail
