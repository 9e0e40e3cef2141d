#include "metrics/miou/miou.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "runtime/host/survey_job.h"

#include <texel/statistics.h>

#include <atomic>
#include <bit>
#include <mutex>
#include <unordered_map>

namespace texel {

namespace detail {
namespace {

/// It counts into itself, as Totals have no place for classes that only some tiles hold.
class ClassSurvey : public PixelSurvey {
public:
    using Classes = std::unordered_map<unsigned long long, ClassCount>;

    /// Empty unless all values are whole, and of at most so many classes.
    static Classes of(Surveyor& pair, std::size_t most) {
        pair.leavesOut();
        const ClassSurvey survey({pair.ownLanes(false)}, most);
        pair.totals(survey, Reading::StoredUnits);
        return survey.hasFailed_ ? Classes() : std::move(survey.classes_);
    }

    Totals onHost(const host::SurveyJob& job) const override {
        host::forEachTile(job.comparison.region, host::stripFor(job.comparison.region), job.stop,
                          [&](Rect part) {
                              Classes own;
                              for (int y = part.y; y < part.bottom() && !hasFailed_; ++y)
                                  countRow(job, {part.x, y, part.width, 1}, own);
                              const std::scoped_lock lock(mutex_);
                              for (const auto& [key, count] : own)
                                  add({key, count.inA, count.inB, count.inBoth});
                          });
        return {};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda) {
            const auto found = classesOnCuda(job, rule_, most_);
            hasFailed_ = hasFailed_ || !found;
            for (const ClassCount& count : found.value_or(std::vector<ClassCount>()))
                add(count);
        }
        return {};
    }

private:
    ClassSurvey(ClassRule rule, std::size_t most) : rule_(rule), most_(most) {}

    void countRow(const host::SurveyJob& job, Rect row, Classes& own) const {
        // Neighbours are mostly of one class, which saves looking it up.
        std::array<ClassCount*, 2> last{};
        for (int x = row.x; x < row.right(); ++x) {
            if ((job.countedLanes(x, row.y) & rule_.lanes) != rule_.lanes)
                continue;
            for (const int side : {0, 1}) {
                const MeasuredImage& image = side == 0 ? job.comparison.a : job.comparison.b;
                unsigned long long key = 0;
                if (!rule_(image.numbers, host::samplesAt(image, x, row.y), key))
                    hasFailed_ = true;
                if (!last[side] || last[side]->key != key)
                    last[side] = &own.try_emplace(key, ClassCount{key}).first->second;
            }
            ++last[0]->inA;
            ++last[1]->inB;
            last[0]->inBoth += last[0] == last[1];
        }
    }

    void add(const ClassCount& count) const {
        ClassCount& all = classes_[count.key];
        all = {count.key, all.inA + count.inA, all.inB + count.inB, all.inBoth + count.inBoth};
        if (classes_.size() > most_)
            hasFailed_ = true;
    }

    ClassRule rule_;
    std::size_t most_;
    mutable std::mutex mutex_;
    mutable Classes classes_;
    mutable std::atomic<bool> hasFailed_ = false;
};

} // namespace

class Miou : public MetricWithoutMap {
public:
    MetricInfo describe() const override {
        return {.key = "miou",
                .label = "mIoU",
                .help = "The mean intersection over union of the whole-number classes that either image has",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .whenIdentical = 1,
                .pooling = Pooling::Mean,
                .readsStoredNumbers = true,
                .withoutValue = "no classes"};
    }
    double measure(Surveyor& pair) const override {
        // Painted labels have few colours, and a photograph has no classes.
        const auto classes =
            ClassSurvey::of(pair, std::popcount(pair.ownLanes(false)) > 1 ? 1 << 12 : 1 << 22);
        long double sum = 0;
        for (const auto& [key, count] : classes)
            sum += count.inBoth / (double(count.inA) + count.inB - count.inBoth);
        return double(sum) / double(classes.size());
    }
};

template const MetricDefinition& listed<MetricDefinition, Miou>();

} // namespace detail

std::vector<std::int64_t> labelsIn(const Engine& engine, const Surface& image, std::size_t most) {
    detail::Surveyor itself(engine, image, image, {.range = Interval{0, 1}}, detail::Lane::View);
    std::vector<std::int64_t> labels;
    if (itself.ownLanes(false) == 1)
        for (const auto& [key, count] : detail::ClassSurvey::of(itself, most))
            labels.push_back(std::int64_t(key));
    std::ranges::sort(labels);
    return labels;
}

} // namespace texel
