#include "plan/careful_run.h"

#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "texel/error.h"
#include "texel/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>

namespace texel::detail {

namespace {

constexpr int largestExactFloat = 1 << 24;

bool outdoesFloats(Depth depth) {
    return depth != Depth::F32 && traitsOf(depth).bytes >= 4;
}

template <typename Word>
bool anySample(const Image& image, auto isSuch) {
    const std::size_t count = std::size_t(image.width()) * image.format().channels;
    const int rows = int((1 << 18) / count) + 1;
    std::atomic<bool> isFound = false;
    parallelFor((image.height() + rows - 1) / rows, [&](int band, int) {
        Word found = 0;
        for (int y = band * rows; y < std::min((band + 1) * rows, image.height()) && !isFound; ++y) {
            const Word* row = image.row<Word>(y);
            // A fixed length lets the compiler use vectors.
            constexpr std::size_t run = 32;
            std::size_t x = 0;
            for (; x + run <= count; x += run)
                for (std::size_t i = 0; i < run; ++i)
                    found |= isSuch(row[x + i]);
            for (; x < count; ++x)
                found |= isSuch(row[x]);
        }
        if (found != 0)
            isFound = true;
    });
    return isFound;
}

Hazards hazardsOf(const Engine& engine, const Surface& data) {
    const SurfaceData& own = Access::data(engine, data);
    {
        const std::scoped_lock lock(own.statisticsMutex);
        if (!own.hazards && !own.statistics && !engine.capabilities().hasOwnMemory)
            own.hazards = detail::hazardsOf(
                Access::backend(engine).begin()->download(*own.plane, Rect::of(data.size()), own.format));
        if (own.hazards)
            return *own.hazards;
    }
    Hazards hazards;
    for (const ChannelStatistics& each : statistics(engine, data)) {
        hazards.hasNonFinite |= each.nans + each.infinities > 0;
        hazards.exceedsFloats |=
            outdoesFloats(own.format.depth) && std::max(-each.least, each.most) > largestExactFloat;
    }
    return hazards;
}

bool hasGaps(const SecondImagePtr& image) {
    return image && image->format().isData() &&
           (image->format().noData ||
            (traitsOf(image->format().depth).isFloat && detail::hazardsOf(image->pixels()).hasNonFinite));
}

/// Each present value as its place among them all, counted from that of 0, which an empty corner has.
class Ranks {
public:
    Ranks(const Image& data, Image& marked) : depth_(data.format().depth), keys_{keyOf(0)} {
        forEachPresent(marked, [&](int y, std::size_t i, float&) {
            if (const std::uint64_t key = keyAt(data, y, i); key != keys_.back())
                keys_.push_back(key);
        });
        std::ranges::sort(keys_);
        keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
        if (keys_.size() > largestExactFloat)
            throw Error(
                "it has more than 2^24 different values past 2^24, which cannot be told apart exactly");
        zero_ = std::ranges::lower_bound(keys_, keyOf(0)) - keys_.begin();
        forEachPresent(marked, [&](int y, std::size_t i, float& value) {
            value = float(std::ranges::lower_bound(keys_, keyAt(data, y, i)) - keys_.begin() - zero_);
        });
    }

    void restore(Image ranks, Image& data) const {
        const std::size_t bytes = traitsOf(depth_).bytes;
        forEachPresent(ranks, [&](int y, std::size_t i, float& rank) {
            const std::uint64_t bits = bitsOf(keys_[zero_ + std::lround(rank)]);
            std::memcpy(data.row(y) + i * bytes, &bits, bytes);
        });
    }

private:
    static void forEachPresent(Image& marked, const auto& work) {
        for (int y = 0; y < marked.height(); ++y) {
            auto* row = marked.row<float>(y);
            for (std::size_t i = 0; i < marked.rowBytes() / sizeof(float); ++i)
                if (std::isfinite(row[i]))
                    work(y, i, row[i]);
        }
    }

    std::uint64_t signBit() const { return std::uint64_t{1} << (8 * traitsOf(depth_).bytes - 1); }

    /// Keys are in the order of the numbers.
    std::uint64_t keyOf(std::uint64_t bits) const {
        if (depth_ == Depth::F64)
            return (bits & signBit()) != 0 ? ~bits : bits | signBit();
        return isSignedInteger(depth_) ? bits ^ signBit() : bits;
    }

    std::uint64_t bitsOf(std::uint64_t key) const {
        if (depth_ == Depth::F64)
            return (key & signBit()) != 0 ? key ^ signBit() : ~key;
        return keyOf(key);
    }

    std::uint64_t keyAt(const Image& data, int y, std::size_t index) const {
        const int bytes = traitsOf(depth_).bytes;
        return keyOf(math::loadSamples(data.row(y) + index * bytes, bytes, 1).bits[0]);
    }

    Depth depth_;
    std::vector<std::uint64_t> keys_;
    std::ptrdiff_t zero_ = 0;
};

class CarefulRun {
public:
    CarefulRun(const Engine& engine, const Surface& source, const RunOptions& options, bool keepsGaps)
        : engine_(engine), source_(source), options_(options), keepsGaps_(keepsGaps) {}

    RunResult operator()(std::span<const Step> steps, const Format& format, bool takesRanks) {
        Surface marked = markedFloats(engine_, source_, options_.stop);
        std::optional<Ranks> ranks;
        if (takesRanks) {
            Image floats = engine_.download(std::move(marked));
            ranks.emplace(engine_.download(source_), floats);
            marked = engine_.upload(std::move(floats).frozen());
        }
        RunResult result;
        for (const Step& step : steps) {
            const auto start = std::chrono::steady_clock::now();
            if (step.enabled)
                marked = after(step, marked, takesRanks, result.kernels);
            result.milliseconds += result.stepMilliseconds.emplace_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        }
        marked = runPlainly(engine_, marked, {}, {.region = options_.region}).surface;
        result.surface = renumbered(engine_, {Renumbering::Kind::Stored}, {marked}, format, options_.stop);
        if (ranks) {
            Image exact = engine_.download(std::move(result.surface));
            ranks->restore(engine_.download(marked), exact);
            result.surface = engine_.upload(std::move(exact).frozen());
        }
        return result;
    }

private:
    Surface after(Step step, const Surface& marked, bool areRanks, std::vector<KernelReport>& reports) {
        if (holdsLabels_ && !step.filter)
            step.filter = Filter::Nearest;
        if (step.image) {
            Format numbers = step.image->format();
            numbers.meaning = SampleMeaning::Data;
            const Engine cpu = Engine::cpu();
            step.image = std::make_shared<const SecondImage>(
                cpu.download(
                       markedFloats(cpu, cpu.upload(step.image->pixels().withFormat(numbers)), options_.stop))
                    .frozen());
        }
        const Format made = resultFormat(marked.size(), marked.format(), {&step, 1});
        const GappedData data(engine_, marked, areRanks || isWhole_, options_.stop, reports);
        Surface result = keepsGaps_ ? definitionOf(step.kind).aroundGaps(step, data) : data.asItIs(step);
        if (made.declaredRange || made.spectrumSize)
            holdsLabels_ = isWhole_ = false;
        return result;
    }

    const Engine& engine_;
    const Surface& source_;
    const RunOptions& options_;
    bool keepsGaps_;
    bool holdsLabels_ = source_.format().isLabels();
    bool isWhole_ = holdsLabels_ || !traitsOf(source_.format().depth).isFloat;
};

/// Whether something other than a NaN in the source may leave a gap for a step to meet.
bool makesGaps(const Format& source, const PassPlan& plan, std::span<const Step> steps) {
    bool mayHaveNan = false;
    for (const Pass& pass : plan.passes) {
        if (mayHaveNan && !pass.seesNonFinite() && !std::holds_alternative<Remap>(pass.operation))
            return true;
        mayHaveNan |= pass.seesNonFinite();
    }
    return source.noData ||
           std::ranges::any_of(steps, [](const Step& step) { return step.enabled && hasGaps(step.image); });
}

} // namespace

Hazards hazardsOf(const Image& data) {
    using std::uint16_t, std::uint32_t, std::uint64_t;
    constexpr uint64_t most = largestExactFloat;
    switch (data.format().depth) {
    case Depth::F16:
        return {anySample<uint16_t>(data, [](uint16_t bits) { return (bits & 0x7c00) == 0x7c00; })};
    case Depth::F32:
        return {anySample<uint32_t>(data, [](uint32_t bits) { return (bits & 0x7f800000) == 0x7f800000; })};
    case Depth::F64:
        if (!anySample<uint64_t>(
                data, [](uint64_t bits) { return !(std::abs(math::sameBits<double>(bits)) <= most); }))
            return {};
        return {anySample<uint64_t>(
                    data, [](uint64_t bits) { return !std::isfinite(math::sameBits<double>(bits)); }),
                anySample<uint64_t>(data, [](uint64_t bits) {
                    const double size = std::abs(math::sameBits<double>(bits));
                    return size > most && std::isfinite(size);
                })};
    case Depth::I32:
        return {false,
                anySample<uint32_t>(data, [](uint32_t bits) { return uint32_t(bits + most) > 2 * most; })};
    case Depth::I64:
        return {false, anySample<uint64_t>(data, [](uint64_t bits) { return bits + most > 2 * most; })};
    case Depth::U32: return {false, anySample<uint32_t>(data, [](uint32_t bits) { return bits > most; })};
    case Depth::U64: return {false, anySample<uint64_t>(data, [](uint64_t bits) { return bits > most; })};
    default: return {};
    }
}

bool needsCare(const Format& source, const PassPlan& plan, std::span<const Step> steps,
               const std::function<Hazards()>& hazards) {
    if (!source.isData() || plan.onlyMoves())
        return false;
    if (makesGaps(source, plan, steps))
        return true;
    if (!traitsOf(source.depth).isFloat && !outdoesFloats(source.depth))
        return false;
    const auto [hasNonFinite, exceedsFloats] = hazards();
    return hasNonFinite || exceedsFloats;
}

std::optional<RunResult> runCarefully(const Engine& engine, const Surface& source, const PassPlan& plan,
                                      std::span<const Step> steps, const RunOptions& options) {
    const Format& format = source.format();
    if (!needsCare(format, plan, steps, [&] { return hazardsOf(engine, source); }))
        return {};
    if (!plan.format.isData()) {
        // A picture has no missing values, so only the steps before it becomes one take care.
        const auto early = std::size_t(std::ranges::find_if(steps, takesAsPicture) - steps.begin());
        RunResult result = Pipeline(engine, 0).run(source, steps.first(early), {.stop = options.stop});
        const RunResult late = runPlainly(engine, result.surface, steps.subspan(early), options);
        result.surface = late.surface;
        result.kernels.insert(result.kernels.end(), late.kernels.begin(), late.kernels.end());
        result.stepMilliseconds.resize(steps.size());
        return result;
    }
    const Hazards hazards = hazardsOf(engine, source);
    const bool hasGaps = hazards.hasNonFinite || makesGaps(format, plan, steps);
    const bool takesRanks = hazards.exceedsFloats && plan.format.depth == format.depth &&
                            onlySelects(source.size(), format, steps) &&
                            ValueCensus(engine, source).isWhole();
    if (!hasGaps && !takesRanks)
        return {};
    return CarefulRun(engine, source, options, hasGaps)(steps, plan.format, takesRanks);
}

} // namespace texel::detail
