#include "base/pixel_memory.h"
#include "runtime/host/passes.h"
#include "runtime/host/survey_job.h"

#include <chrono>

namespace texel::host {

namespace {

using detail::PlanePtr;

class HostQueue : public detail::Queue {
public:
    explicit HostQueue(std::stop_token stop) : stop_(std::move(stop)) {}

    PlanePtr upload(const Image& image) override { return std::make_shared<HostPlane>(image); }

    PlanePtr patched(const detail::Plane& plane, const Image& patch, Point at) override {
        Image copy = hostPlane(plane).image().clone();
        copy.paste(patch, at);
        return upload(copy);
    }

    bool patchInPlace(detail::Plane& plane, const Image& patch, Point at) override {
        static_cast<HostPlane&>(plane).paste(patch, at);
        return true;
    }

    Image download(const detail::Plane& plane, Rect region, const Format& format) override {
        const Image whole = hostPlane(plane).image().withFormat(format);
        return region == Rect::of(plane.size) ? whole : whole.part(region).clone();
    }

    PlanePtr run(const detail::Pass& pass, const detail::Plane& source,
                 std::span<const PlanePtr> operands) override {
        // The pass before a crop has made only what that keeps.
        if (const auto* remap = std::get_if<detail::Remap>(&pass.operation);
            remap && *remap == detail::Remap{.origin = remap->origin} && pass.size != source.size &&
            hostPlane(source).held() ==
                Rect{remap->origin.x, remap->origin.y, pass.size.width, pass.size.height})
            return upload(hostPlane(source).image());
        auto target = std::make_shared<HostPlane>(pass);
        const Job job{pass, hostPlane(source), *target, stop_, operands};
        if (pass.onlyLimits())
            limitRinging(job);
        else
            std::visit([&](const auto& operation) { host::run(operation, job); }, pass.operation);
        return target;
    }

    PlanePtr compose(Size size, std::uint32_t background, std::span<const detail::Layer> layers,
                     const TransferCurve& display) override {
        auto frame = std::make_shared<HostPlane>(size, Format{}, Rect::of(size));
        host::compose(*frame, background, layers, display);
        return frame;
    }

    detail::Findings survey(const detail::Survey& survey, const detail::Comparison& comparison,
                            bool wantsMap) override {
        const Size size = comparison.region.size();
        const auto map =
            wantsMap ? std::make_shared<HostPlane>(size, detail::mapFormat, Rect::of(size)) : nullptr;
        return {survey.onHost({comparison, map.get(), stop_}), map};
    }

    void mark() override { marks_.push_back(std::chrono::steady_clock::now()); }

    std::vector<double> finish() override {
        std::vector<double> times;
        for (std::size_t i = 1; i < marks_.size(); ++i)
            times.push_back(std::chrono::duration<double, std::milli>(marks_[i] - marks_[i - 1]).count());
        return times;
    }

private:
    std::stop_token stop_;
    std::vector<std::chrono::steady_clock::time_point> marks_;
};

class HostBackend : public detail::Backend {
public:
    bool isCuda() const override { return false; }
    Capabilities capabilities() const override { return {false, true, double(usableCores())}; }
    std::size_t deviceBytes() const override { return 0; }
    void releaseIdleMemory(std::size_t keptBytes) override { detail::releaseDownTo(keptBytes); }
    MemoryBudget& budget() override { return hostBudget(); }

    std::string deviceName() const override {
        const int threads = usableCores();
        return "CPU (" + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") +
               rowKernels().name + ")";
    }

    std::unique_ptr<detail::Queue> begin(std::stop_token stop, detail::Lane) override {
        return std::make_unique<HostQueue>(std::move(stop));
    }
};

} // namespace
} // namespace texel::host

std::shared_ptr<texel::detail::Backend> texel::detail::makeHostBackend() {
    return std::make_shared<host::HostBackend>();
}
