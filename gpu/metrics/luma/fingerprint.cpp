#include "metrics/luma/fingerprint.h"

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
        std::vector<float> samples(std::size_t(cells.image.width) * Cells::rowsRead);
        std::vector<float> columns(cells.image.width);
        Totals totals;
        for (int row = 0; row < Cells::down; ++row) {
            const auto rowRead = [&](int read) { return samples.data() + columns.size() * read; };
            for (int read = 0; read < Cells::rowsRead; ++read)
                rows.read(0, cells.y(row, read), cells.image.width, rowRead(read));
            for (std::size_t x = 0; x < columns.size(); ++x) {
                float sum = 0;
                TEXEL_UNROLL
                for (int read = 0; read < Cells::rowsRead; ++read)
                    sum += rowRead(read)[x];
                columns[x] = sum;
            }
            for (int column = 0; column < Cells::across; ++column) {
                const float* first = &columns[cells.left(column)];
                totals.sums.push_back(std::reduce(first, first + cells.width(column)));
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

Fingerprint fingerprintOf(const Engine& engine, const Surface& image) {
    Surveyor own = Surveyor(engine, image, image, {}).whole();
    const LumaRules rules(own);
    const std::vector<double> sums = own.totals(CellSums(rules.a), rules.reading).sums;
    const Cells cells{image.size()};
    const std::optional<Interval>& stored = image.format().lumaRange;
    const Interval ends =
        stored ? Interval{stored->low * rules.a.scale, stored->high * rules.a.scale} : Interval{16, 235};

    // Cells that are added to random places with random signs keep their distances.
    Fingerprint print{};
    std::uint32_t random = 1;
    for (int cell = 0; cell < std::ssize(sums); ++cell) {
        random = random * 1664525 + 1013904223;
        const double mean = sums[cell] / (Cells::rowsRead * cells.width(cell % Cells::across));
        const double share = (mean - ends.low) / ends.span() / std::sqrt(double(sums.size()));
        print[random >> 26] += float((random >> 25 & 1) != 0 ? share : -share);
    }
    return print;
}

} // namespace texel
