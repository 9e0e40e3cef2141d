#pragma once

#include "metrics/luma/luma.h"
#include "runtime/host/survey_job.h"

namespace texel::host {

/// Reads runs of one image's luma within a job's region. For any number of threads.
class LumaRows {
public:
    LumaRows(const detail::MeasuredImage& image, Rect region, detail::LumaRule rule)
        : image_(image), colors_(image, true), region_(region), rule_(rule) {}

    void read(int x, int y, int count, float* out) const;

private:
    const detail::MeasuredImage& image_;
    MetricRows colors_;
    Rect region_;
    detail::LumaRule rule_;
};

} // namespace texel::host
