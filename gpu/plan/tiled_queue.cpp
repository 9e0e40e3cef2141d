#include "plan/tiled_queue.h"

#include "plan/pass_tile.h"
#include "texel/error.h"

#include <algorithm>

namespace texel::detail {

namespace {

/// Every plane that is past the largest size is one of these.
struct LargePlane : Plane {
    explicit LargePlane(const Image& whole) : Plane(whole.size(), whole.format()), image(whole) {}
    Image image;
};

/// The rectangle from `start` to `end` along an axis.
Rect slice(Rect rect, Axis axis, int start, int end) {
    return axis == Axis::X ? Rect{rect.x + start, rect.y, end - start, rect.height}
                           : Rect{rect.x, rect.y + start, rect.width, end - start};
}

int lengthOf(Rect rect, Axis axis) {
    return axis == Axis::X ? rect.width : rect.height;
}

class TiledQueue : public Queue {
public:
    TiledQueue(std::unique_ptr<Queue> queue, Size largest, std::stop_token stop)
        : queue_(std::move(queue)), largest_(largest), stop_(std::move(stop)) {}

    PlanePtr upload(const Image& image) override {
        return fits(image.size()) ? queue_->upload(image) : std::make_shared<LargePlane>(image);
    }

    PlanePtr patched(const Plane& plane, const Image& patch, Point at) override {
        if (fits(plane.size))
            return queue_->patched(plane, patch, at);
        Image copy = pixelsOf(plane).clone();
        copy.paste(patch, at);
        return upload(copy);
    }

    bool patchInPlace(Plane& plane, const Image& patch, Point at) override {
        return fits(plane.size) && queue_->patchInPlace(plane, patch, at);
    }

    Image download(const Plane& plane, Rect region, const Format& format) override {
        if (fits(plane.size))
            return queue_->download(plane, region, format);
        const Image whole = pixelsOf(plane).withFormat(format);
        return region == Rect::of(plane.size) ? whole : cutOut(whole, region);
    }

    PlanePtr run(const Pass& pass, const Plane& source, std::span<const PlanePtr> operands) override {
        if (fits(source.size) && fits(pass.size))
            return queue_->run(pass, source, operands);
        if (std::holds_alternative<WholeImage>(pass.operation))
            return upload(runOnHost(pass, pixelsOf(source), stop_));
        Run job{pass, pixelsOf(source), {}, Image(pass.size, pass.out.storage())};
        for (const PlanePtr& operand : operands)
            job.operands.push_back(pixelsOf(*operand));
        fill(job, Rect::of(pass.size));
        return upload(job.result);
    }

    /// Frames are not tiled: the queue refuses one that is too large, and no layer exceeds its frame.
    PlanePtr compose(Size size, std::uint32_t background, std::span<const Layer> layers,
                     const TransferCurve& display) override {
        return queue_->compose(size, background, layers, display);
    }

    PlanePtr mosaic(std::span<const PlanePtr> strips, Size tile, Size grid) override {
        const bool allFit =
            fits({tile.width * grid.width, tile.height * grid.height}) && fits(strips[0]->size);
        return allFit ? queue_->mosaic(strips, tile, grid) : nullptr;
    }

    Findings survey(const Survey& survey, const Comparison& comparison, bool wantsMap) override {
        if (fits(comparison.a.plane->size))
            return queue_->survey(survey, comparison, wantsMap);
        const int grain = survey.grain();
        TiledSurvey job{survey,
                        comparison,
                        (survey.reach() + grain - 1) / grain * grain,
                        {},
                        wantsMap ? Image(comparison.region.size(), mapFormat) : Image{}};
        cover(job, comparison.region, comparison.region, 1);
        return {std::move(job.totals), wantsMap ? upload(job.map) : nullptr};
    }

    void mark() override { queue_->mark(); }
    std::vector<double> finish() override { return queue_->finish(); }

private:
    struct Run {
        const Pass& pass;
        Image source;
        std::vector<Image> operands;
        Image result;
    };

    struct TiledSurvey {
        const Survey& survey;
        const Comparison& comparison;
        /// In whole grains.
        int reach;
        Totals totals;
        Image map;
    };

    double excess(Size size) const {
        return std::max(double(size.width) / largest_.width, double(size.height) / largest_.height);
    }

    bool fits(Size size) const { return size.fitsIn(largest_); }

    Image pixelsOf(const Plane& plane) {
        if (!fits(plane.size))
            return static_cast<const LargePlane&>(plane).image;
        Image image = queue_->download(plane, Rect::of(plane.size), plane.storage());
        queue_->finish();
        return image;
    }

    void fill(Run& job, Rect part) {
        const auto tileFor = [&](Rect rect) { return tileOf(job.pass, rect, job.source.size(), largest_); };
        if (const PassTile tile = tileFor(part); fits(part.size()) && fits(tile.source.size())) {
            std::vector<PlanePtr> operands(job.operands.size());
            std::ranges::transform(job.operands, operands.begin(), [&](const Image& operand) {
                return queue_->upload(cutOut(operand, tile.operands, tile.edgeX, tile.edgeY));
            });
            const PlanePtr source = queue_->upload(cutOut(job.source, tile.source, tile.edgeX, tile.edgeY));
            return job.result.paste(pixelsOf(*queue_->run(tile.pass, *source, operands)).part(tile.wanted),
                                    {part.x, part.y});
        }
        if (part.size().pixels() == 1)
            throw DeviceOutOfMemory("one pixel of the result depends on more of " +
                                    toString(job.source.size()) + " than this GPU's arrays hold (" +
                                    toString(largest_) + ')');
        // Under a rotation either cut may be the one that helps, so try both.
        const auto cost = [&](Axis axis) {
            const int length = lengthOf(part, axis);
            const Rect half = slice(part, axis, 0, (length + 1) / 2);
            return std::tuple(length == 1, std::max(excess(half.size()), excess(tileFor(half).source.size())),
                              -length);
        };
        const Axis axis = cost(Axis::X) < cost(Axis::Y) ? Axis::X : Axis::Y;
        const int length = lengthOf(part, axis);
        fill(job, slice(part, axis, 0, length / 2));
        fill(job, slice(part, axis, length / 2, length));
    }

    /// Each half runs `reach` past the cut, and is wrong there. The overlap, measured alone, is wrong at
    /// both its ends in the same way, so taking it away leaves the sum over the whole.
    void cover(TiledSurvey& job, Rect part, Rect mapped, int sign) {
        if (fits(part.size()))
            return surveyTile(job, part, mapped, sign);
        const Axis axis = part.width > largest_.width ? Axis::X : Axis::Y;
        const int length = lengthOf(part, axis);
        const int grain = job.survey.grain();
        const int cut = (length / 2 + grain / 2) / grain * grain;
        if (cut <= job.reach || cut + job.reach >= length)
            throw DeviceOutOfMemory("the metric looks further than this GPU's arrays hold (" +
                                    toString(largest_) + ')');
        cover(job, slice(part, axis, 0, cut + job.reach), intersection(mapped, slice(part, axis, 0, cut)),
              sign);
        cover(job, slice(part, axis, cut - job.reach, length),
              intersection(mapped, slice(part, axis, cut, length)), sign);
        if (job.reach > 0)
            cover(job, slice(part, axis, cut - job.reach, cut + job.reach), {}, -sign);
    }

    void surveyTile(TiledSurvey& job, Rect part, Rect mapped, int sign) {
        Comparison tile = job.comparison;
        const PlanePtr a = queue_->upload(pixelsOf(*tile.a.plane).part(part));
        const PlanePtr b =
            tile.b.plane == tile.a.plane ? a : queue_->upload(pixelsOf(*tile.b.plane).part(part));
        const PlanePtr counted = tile.counted ? queue_->upload(pixelsOf(*tile.counted).part(part)) : nullptr;
        tile.counted = counted.get();
        tile.a.plane = a.get();
        tile.b.plane = b.get();
        tile.region = Rect::of(part.size());
        const auto [totals, map] = queue_->survey(job.survey, tile, job.map && !mapped.empty());

        job.totals.sums.resize(totals.sums.size());
        for (std::size_t i = 0; i < totals.sums.size(); ++i)
            job.totals.sums[i] += sign * totals.sums[i];
        job.totals.largest = std::max(job.totals.largest, totals.largest);
        job.totals.maxima.resize(totals.maxima.size(), -INFINITY);
        for (std::size_t i = 0; i < totals.maxima.size(); ++i)
            job.totals.maxima[i] = std::max(job.totals.maxima[i], totals.maxima[i]);
        for (const auto& [position, error] : totals.places)
            job.totals.places.push_back({{position.x + part.x, position.y + part.y}, error});
        if (map)
            job.map.paste(
                pixelsOf(*map).part({mapped.x - part.x, mapped.y - part.y, mapped.width, mapped.height}),
                {mapped.x - job.comparison.region.x, mapped.y - job.comparison.region.y});
    }

    std::unique_ptr<Queue> queue_;
    Size largest_;
    std::stop_token stop_;
};

class TiledBackend : public Backend {
public:
    TiledBackend(Engine engine, Size largest) : engine_(std::move(engine)), largest_(largest) {}

    bool isCuda() const override { return engine_.isCuda(); }
    Capabilities capabilities() const override {
        return {engine_.capabilities().hasOwnMemory, false, engine_.capabilities().speed};
    }
    std::string deviceName() const override { return engine_.deviceName(); }
    std::size_t deviceBytes() const override { return engine_.deviceBytes(); }
    Size largestPlane() const override { return largest_; }
    MemoryBudget& budget() override { return engine_.budget(); }
    std::unique_ptr<Queue> begin(std::stop_token stop, Lane lane) override {
        return withTiles(Access::backend(engine_).begin(stop, lane), largest_, stop);
    }

private:
    Engine engine_;
    Size largest_;
};

} // namespace

Engine withTiles(const Engine& engine, Size largest) {
    return Access::engine(std::make_shared<TiledBackend>(engine, largest));
}

std::unique_ptr<Queue> withTiles(std::unique_ptr<Queue> queue, Size largest, std::stop_token stop) {
    return std::make_unique<TiledQueue>(std::move(queue), largest, std::move(stop));
}

} // namespace texel::detail
