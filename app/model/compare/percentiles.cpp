#include "model/compare/percentiles.h"
#include <texel/error.h>

namespace texelview {

Percentiles::Percentiles(Comparison& comparison)
    : comparison_(comparison), summaries_(comparison.summaries()) {
    sinceChange_.start();
    connect(&summaries_, &Summaries::changed, this, [this] {
        sinceChange_.start();
        soon_.start();
    });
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

bool Percentiles::isLarge() const {
    return question().first.size().pixels() > 1 << 18;
}

std::vector<std::vector<double>> Percentiles::values() const {
    return found_ == question() || (comparison_.isLive() && !isLarge()) ? values_
                                                                        : std::vector<std::vector<double>>();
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
    if (comparison_.isLive() && isLarge() && sinceChange_.elapsed() < 2000)
        return soon_.start();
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
