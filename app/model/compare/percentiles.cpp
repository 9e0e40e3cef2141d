#include "model/compare/percentiles.h"
#include <texel/error.h>

namespace texelview {

Percentiles::Percentiles(const Summaries& summaries) : summaries_(summaries) {
    connect(&summaries, &Summaries::changed, &soon_, &Delay::start);
    connect(&job_, &Activity::ended, &soon_, &Delay::start);
}

void Percentiles::setWanted(bool isWanted) {
    isWanted_ = isWanted;
    soon_.start();
}

Percentiles::Question Percentiles::question() const {
    const Sides& pair = summaries_.pair();
    const texel::Surface& image = summaries_.side() == 0 ? pair.a : pair.b;
    return {image, image.size() == pair.a.size() ? summaries_.region() : std::nullopt};
}

void Percentiles::find() {
    const Question asked = question();
    if (job_.isRunning() || asked == found_)
        return;
    if (!isWanted_ || !asked.first) {
        // It would keep a closed image in memory.
        found_ = {};
        return;
    }
    job_.start([this, asked, engine = *summaries_.pair().engine](const JobContext& context) {
        std::vector<std::vector<double>> values;
        try {
            values = quantiles(engine, asked.first, shares, {.region = asked.second, .stop = context.stop});
        } catch (const texel::Error&) {
            // The summary meets the same, and reports it.
        }
        context.deliver([this, asked, values] {
            std::tie(found_, values_) = std::tie(asked, values);
            emit changed();
        });
    });
}

} // namespace texelview
