#include "model/compare/probe.h"

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

Point pixelOf(const Surface& surface, QPointF inA, Size sizeOfA) {
    return {int(std::floor(inA.x() * surface.size().width / sizeOfA.width)),
            int(std::floor(inA.y() * surface.size().height / sizeOfA.height))};
}

std::vector<PixelValue> along(const Engine& engine, const Surface& surface, QLineF line, Size sizeOfA) {
    constexpr int mostSamples = 2048;
    constexpr int samplesPerDownload = 64;
    const int count = std::clamp(int(std::ceil(line.length())) + 1, 2, mostSamples);
    const auto sample = [&](int i) {
        const Point p = pixelOf(surface, line.pointAt(double(i) / (count - 1)), sizeOfA);
        return Point{std::clamp(p.x, 0, surface.size().width - 1),
                     std::clamp(p.y, 0, surface.size().height - 1)};
    };
    std::vector<PixelValue> values;
    for (int first = 0; first < count; first += samplesPerDownload) {
        const int end = std::min(first + samplesPerDownload, count);
        const Point p = sample(first);
        const Point q = sample(end - 1);
        const Rect box{std::min(p.x, q.x), std::min(p.y, q.y), std::abs(p.x - q.x) + 1,
                       std::abs(p.y - q.y) + 1};
        const Image pixels = engine.download(surface, box);
        for (int i = first; i < end; ++i)
            values.push_back(PixelValue::at(pixels, sample(i).x - box.x, sample(i).y - box.y));
    }
    return values;
}

} // namespace

Probe::Probe() {
    include({&pixelJob_, &lineJob_});
    connect(this, &Activity::ended, this, &Probe::changed);
    for (const LatestJob* job : {&pixelJob_, &lineJob_})
        connect(job, &JobQueue::failed, this, &Probe::failed);
}

void Probe::pointAt(const Sides& pair, std::optional<QPointF> cursor) {
    if (pair == pointedAt_ && cursor == cursor_)
        return;
    if (pair != pointedAt_)
        reading_.reset();
    std::tie(pointedAt_, cursor_) = std::tie(pair, cursor);
    readPixel();
}

void Probe::drawLine(const Sides& pair, std::optional<QLineF> line) {
    if (pair == pair_ && line == line_)
        return;
    std::tie(pair_, line_) = std::tie(pair, line);
    readLine();
}

void Probe::readPixel() {
    if (!cursor_ || !pointedAt_.a || !pointedAt_.b) {
        reading_.reset();
        pixelJob_.cancel();
        emit changed();
        return;
    }
    pixelJob_.start([this, pair = pointedAt_, cursor = *cursor_](const JobContext& context) {
        const auto read = [&](const Surface& surface) -> std::optional<PixelValue> {
            const Point p = pixelOf(surface, cursor, pair.a.size());
            if (!Rect::of(surface.size()).contains(p))
                return {};
            return PixelValue::at(pair.engine->download(surface, {p.x, p.y, 1, 1}), 0, 0);
        };
        context.deliver(
            [this, reading = Reading{pixelOf(pair.a, cursor, pair.a.size()), {read(pair.a), read(pair.b)}}] {
                reading_ = reading;
                emit changed();
            });
    });
}

void Probe::readLine() {
    if (!line_ || !pair_.a || !pair_.b) {
        profile_ = {};
        lineJob_.cancel();
        emit changed();
        return;
    }
    lineJob_.start([this, pair = pair_, line = *line_](const JobContext& context) {
        context.deliver([this, profile = Profile{along(*pair.engine, pair.a, line, pair.a.size()),
                                                 along(*pair.engine, pair.b, line, pair.a.size())}] {
            profile_ = profile;
        });
    });
}

} // namespace texelview
