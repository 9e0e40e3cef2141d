#include "plan/tiled_queue.h"

#include "plan/pass_tile.h"
#include "texel/error.h"

#include <algorithm>
#include <functional>

namespace texel::detail {

namespace {

/// Every plane that is past the largest size is one of these.
struct LargePlane : Plane {
    explicit LargePlane(const Image& whole) : Plane(whole.size(), whole.format().depth), image(whole) {}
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
    TiledQueue(std::unique_ptr<Queue> queue, Size largest) : queue_(std::move(queue)), largest_(largest) {}

    PlanePtr upload(const Image& image) override {
        return fits(image.size()) ? queue_->upload(image) : std::make_shared<LargePlane>(image);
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
        Run job{pass, pixelsOf(source), {}, Image(pass.size, {pass.out.depth})};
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

    Measurement<ErrorTotals> errors(const Comparison& comparison, std::vector<Difference>* worst) override {
        ErrorTotals all{};
        PlanePtr map = measure(comparison, 0, [&](const Comparison& tile, Point offset, int) {
            std::vector<Difference> found;
            const auto [totals, tileMap] = queue_->errors(tile, worst ? &found : nullptr);
            all.add(totals);
            for (const auto& [position, error] : found)
                worst->push_back({{position.x + offset.x, position.y + offset.y}, error});
            return tileMap;
        });
        return {all, std::move(map)};
    }

    Measurement<double> ssimLoss(const Comparison& comparison, int channels) override {
        return sum(comparison, math::ssimRadius,
                   [&](const Comparison& tile) { return queue_->ssimLoss(tile, channels); });
    }

    Measurement<double> flip(const Comparison& comparison, const FlipFilters& filters) override {
        return sum(comparison, filters.color.radius(),
                   [&](const Comparison& tile) { return queue_->flip(tile, filters); });
    }

    Histogram histogram(const MeasuredImage& image, Rect region) override {
        Histogram all{};
        measure({image, image, region}, 0, [&](const Comparison& tile, Point, int) {
            const Histogram bins = queue_->histogram(tile.a, tile.region);
            for (std::size_t c = 0; c < all.size(); ++c)
                std::ranges::transform(all[c], bins[c], all[c].begin(), std::plus{});
            return nullptr;
        });
        return all;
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

    /// Takes a tile, its offset in the image, and 1 or -1 for how it counts. Gives the tile's map.
    using Measure = std::function<PlanePtr(const Comparison&, Point, int)>;

    struct Survey {
        const Comparison& comparison;
        int reach;
        const Measure& measure;
        Image map;
    };

    double excess(Size size) const {
        return std::max(double(size.width) / largest_.width, double(size.height) / largest_.height);
    }

    bool fits(Size size) const { return size.fitsIn(largest_); }

    Image pixelsOf(const Plane& plane) {
        if (!fits(plane.size))
            return static_cast<const LargePlane&>(plane).image;
        Image image = queue_->download(plane, Rect::of(plane.size), {plane.depth});
        queue_->finish();
        return image;
    }

    void fill(Run& job, Rect part) {
        const auto tileFor = [&](Rect rect) { return tileOf(job.pass, rect, job.source.size(), largest_); };
        if (const PassTile tile = tileFor(part); fits(part.size()) && fits(tile.source.size())) {
            std::vector<PlanePtr> operands(job.operands.size());
            std::ranges::transform(job.operands, operands.begin(), [&](const Image& operand) {
                return queue_->upload(cutOut(operand, part));
            });
            const PlanePtr source = queue_->upload(cutOut(job.source, tile.source, tile.edgeX, tile.edgeY));
            return paste(pixelsOf(*queue_->run(tile.pass, *source, operands)), {part.x, part.y}, job.result);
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

    Measurement<double> sum(const Comparison& comparison, int reach,
                            const std::function<Measurement<double>(const Comparison&)>& metric) {
        double total = 0;
        PlanePtr map = measure(comparison, reach, [&](const Comparison& tile, Point, int sign) {
            const auto [value, tileMap] = metric(tile);
            total += sign * value;
            return tileMap;
        });
        return {total, std::move(map)};
    }

    /// `reach` is how far from a pixel the metric looks.
    PlanePtr measure(const Comparison& comparison, int reach, const Measure& each) {
        if (fits(comparison.a.plane->size))
            return each(comparison, {}, 1);
        Survey job{comparison, reach, each, comparison.map ? Image(comparison.region.size(), {}) : Image{}};
        survey(job, comparison.region, comparison.region, 1);
        return job.map ? upload(job.map) : nullptr;
    }

    /// Each half runs `reach` past the cut, and is wrong there. The overlap, measured alone, is wrong at
    /// both its ends in the same way, so taking it away leaves the sum over the whole.
    void survey(Survey& job, Rect part, Rect mapped, int sign) {
        if (fits(part.size()))
            return measureTile(job, part, mapped, sign);
        const Axis axis = part.width > largest_.width ? Axis::X : Axis::Y;
        const int length = lengthOf(part, axis);
        const int cut =
            (length / 2 + math::differenceBlock / 2) / math::differenceBlock * math::differenceBlock;
        survey(job, slice(part, axis, 0, cut + job.reach), intersection(mapped, slice(part, axis, 0, cut)),
               sign);
        survey(job, slice(part, axis, cut - job.reach, length),
               intersection(mapped, slice(part, axis, cut, length)), sign);
        if (job.reach > 0)
            survey(job, slice(part, axis, cut - job.reach, cut + job.reach), {}, -sign);
    }

    void measureTile(Survey& job, Rect part, Rect mapped, int sign) {
        Comparison tile = job.comparison;
        const PlanePtr a = queue_->upload(cutOut(pixelsOf(*tile.a.plane), part));
        const PlanePtr b =
            tile.b.plane == tile.a.plane ? a : queue_->upload(cutOut(pixelsOf(*tile.b.plane), part));
        tile.a.plane = a.get();
        tile.b.plane = b.get();
        tile.region = Rect::of(part.size());
        const PlanePtr map = job.measure(tile, {part.x, part.y}, sign);
        if (map && !mapped.empty())
            paste(cutOut(pixelsOf(*map), {mapped.x - part.x, mapped.y - part.y, mapped.width, mapped.height}),
                  {mapped.x - job.comparison.region.x, mapped.y - job.comparison.region.y}, job.map);
    }

    std::unique_ptr<Queue> queue_;
    Size largest_;
};

class TiledBackend : public Backend {
public:
    TiledBackend(Engine engine, Size largest) : engine_(std::move(engine)), largest_(largest) {}

    /// So that passes are planned whole, as for a GPU.
    bool isCuda() const override { return true; }
    std::string deviceName() const override { return engine_.deviceName(); }
    std::size_t deviceBytes() const override { return engine_.deviceBytes(); }
    Size largestPlane() const override { return largest_; }
    MemoryBudget& budget() override { return engine_.budget(); }
    std::unique_ptr<Queue> begin(std::stop_token stop) override {
        return withTiles(Access::backend(engine_).begin(stop), largest_);
    }

private:
    Engine engine_;
    Size largest_;
};

} // namespace

Engine withTiles(const Engine& engine, Size largest) {
    return Access::engine(std::make_shared<TiledBackend>(engine, largest));
}

std::unique_ptr<Queue> withTiles(std::unique_ptr<Queue> queue, Size largest) {
    return std::make_unique<TiledQueue>(std::move(queue), largest);
}

} // namespace texel::detail
