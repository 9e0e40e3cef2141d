// Steps that write their result over their source, a band at a time.
#include "plan/backend.h"
#include "plan/plan.h"
#include "texel/pipeline.h"

#include <algorithm>
#include <utility>

namespace texel {
namespace {

/// The height of the bands in which the result can replace the source, if it can and that is worth it.
std::optional<int> bandHeight(const Image& source, std::span<const Step> steps, const RunOptions& options) {
    constexpr std::size_t leastBytes = 32 << 20;
    if (!source.isSoleOwner() || source.bytes() < leastBytes || options.region)
        return {};

    const detail::PassPlan plan = detail::makePlan(source.size(), source.format(), {}, steps, options);
    const std::optional<int> reach = detail::totalReach(steps);
    if (!reach)
        return {};
    // A band's margins are computed again for its neighbours, so they must be a small part of it.
    const int height = std::max(source.height() / 16, 6 * *reach);
    const bool isStoredAlike =
        plan.format.depth == source.format().depth && plan.format.channels == source.format().channels;
    return isStoredAlike && !plan.passes.empty() && height > 0 && height <= source.height() / 6
               ? std::optional(height)
               : std::nullopt;
}

} // namespace

Image Engine::process(Image&& source, std::span<const Step> steps, const RunOptions& options) const {
    const std::optional<int> rows =
        capabilities().hasOwnMemory ? std::nullopt : bandHeight(source, steps, options);
    if (!rows)
        return process(std::as_const(source), steps, options);

    Image image = std::move(source).thawed();
    const Surface whole =
        detail::Access::surface(*this, backend_->begin()->upload(image), image.format(), image.origin());
    Pipeline pipeline(*this, 0);
    RunOptions band = options;
    // A band is written once the next, which is the last to read its rows, has been computed.
    Image waiting;
    for (int top = 0; top < image.height(); top += *rows) {
        band.region = {0, top, image.width(), std::min(*rows, image.height() - top)};
        const Surface result = pipeline.run(whole, steps, band).surface;
        if (waiting)
            image.paste(waiting, {0, top - *rows});
        waiting = backend_->begin()->download(*detail::Access::data(*this, result).plane,
                                              Rect::of(result.size()), result.format());
    }
    image.paste(waiting, {0, image.height() - waiting.height()});
    return image.withFormat(waiting.format());
}

} // namespace texel
