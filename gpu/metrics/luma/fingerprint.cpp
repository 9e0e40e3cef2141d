#include "metrics/luma/fingerprint.h"
#include "metrics/luma/luma_kernels.h"
#include "runtime/host/instruction_sets.h"

#include "base/build.h"
#include "metrics/luma/luma_rows.h"

#include <texel/video.h>

#include <algorithm>
#include <numeric>

namespace texel {

using namespace detail;

namespace {

class CellSums : public WholeSurvey {
public:
    explicit CellSums(LumaRule rule) : rule_(rule) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const Cells cells{job.comparison.region.size()};
        const host::LumaRows rows(job.comparison.a, job.comparison.region, rule_);
        std::vector<float> samples(cells.image.width);
        Totals totals{std::vector<double>(std::size_t{Cells::across} * Cells::down)};
        for (int row = 0; row < Cells::down; ++row) {
            std::vector<float> columns(samples.size());
            for (int read = 0; read < Cells::rowsRead; ++read) {
                rows.read(0, cells.y(row, read), cells.image.width, samples.data());
                host::fastest<host::LumaKernels>().add(samples.data(), cells.image.width, columns.data());
            }
            for (int column = 0; column < Cells::across; ++column) {
                const float* first = &columns[cells.left(column)];
                totals.sums[row * Cells::across + column] = std::reduce(first, first + cells.width(column));
            }
        }
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda) {
            const std::vector<float> sums = cellSumsOnCuda(job, rule_);
            return {{sums.begin(), sums.end()}};
        }
        return {};
    }

private:
    LumaRule rule_;
};

} // namespace

Fingerprint fingerprintOf(const Engine& engine, const Surface& image, std::optional<Rect> region) {
    Surveyor own = Surveyor(engine, image, image, {.region = region}).whole();
    const LumaRules rules(own);
    const std::vector<double> sums = own.totals(CellSums(rules.a), rules.reading).sums;
    const Cells cells{own.size()};
    const std::optional<Interval>& stored = image.format().lumaRange;
    const Interval ends =
        stored ? Interval{stored->low * rules.a.scale, stored->high * rules.a.scale} : Interval{16, 235};

    const double scale = 1 / (ends.span() * std::sqrt(double(sums.size())));
    std::array<double, Cells::across> shareOfSample{};
    for (int column = 0; column < Cells::across; ++column)
        shareOfSample[column] = 1.0 / (Cells::rowsRead * cells.width(column));

    // Cells that are added to random places with random signs keep their distances.
    Fingerprint print{};
    std::uint32_t random = 1;
    for (int cell = 0; cell < std::ssize(sums); ++cell) {
        random = random * 1664525 + 1013904223;
        const double share = (sums[cell] * shareOfSample[cell % Cells::across] - ends.low) * scale;
        print[random >> 26] += float((random >> 25 & 1) != 0 ? share : -share);
    }
    return print;
}

} // namespace texel
