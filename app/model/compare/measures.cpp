#include "model/compare/measures.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <QCoreApplication>

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Measures)
};

QString figureOf(const MetricInfo& metric, std::optional<double> value, const Measures& measures) {
    if (!value)
        return Text::tr("too small");
    if (std::isinf(*value) && *value == metric.whenIdentical)
        return measures.errors.differingPixels == 0 ? identicalText(measures) : Text::tr("no finite error");
    const double percent =
        metric.notation == Notation::PixelCount ? 100 * *value / double(measures.pixels) : 0;
    return numberOf(metric, *value) +
           (percent >= 0.1 ? QString(" (%1%)").arg(percent, 0, 'f', 1) : QString());
}

} // namespace

MetricList withStandardMetrics(const MetricList& more) {
    MetricList all;
    for (const MetricInfo& metric : metricCatalog())
        if (metric.isStandard || std::ranges::count(more, &metric) > 0)
            all.push_back(&metric);
    return all;
}

MetricList parseMetrics(const QString& text) {
    std::vector<std::string_view> names;
    std::ranges::transform(metricCatalog(), std::back_inserter(names), &MetricInfo::key);
    names.emplace_back("all");
    MetricList chosen;
    for (const QString& key : text.split(',', Qt::SkipEmptyParts)) {
        const std::string_view name = names[io::parseChoice(key, names)];
        for (const MetricInfo& metric : metricCatalog())
            if (name == metric.key || name == names.back())
                chosen.push_back(&metric);
    }
    return chosen;
}

std::span<const std::string_view> mapNames() {
    static const auto names = [] {
        std::vector<std::string_view> all;
        std::ranges::transform(mapCatalog(), std::back_inserter(all), &MapInfo::name);
        return all;
    }();
    return names;
}

Interval rangeOfMap(MapKind kind, double gain) {
    const MapInfo& map = mapCatalog()[int(kind)];
    return {map.isSigned ? -map.fullScale / gain : 0, map.fullScale / gain};
}

std::optional<double> Measures::operator[](std::string_view key) const {
    const auto found = std::ranges::find(values, key, [](const auto& each) { return each.first->key; });
    return found == values.end() ? std::nullopt : found->second;
}

Measures measureAll(const Engine& engine, const Surface& a, const Surface& b, const MetricList& metrics,
                    const MeasureOptions& options, const std::array<Surface, 2>& asStored) {
    Measurer measurer(engine, a, b, options);
    const Size size = options.region ? options.region->size() : a.size();
    Measures measures{measurer.errors(), {}, size.pixels()};
    for (const MetricInfo* metric : metrics) {
        if (metric->readsStoredNumbers && asStored[0]) {
            measures.values.emplace_back(
                metric, Measurer(engine, asStored[0], asStored[1], options).value(metric->key));
            continue;
        }
        // Identical pairs are the usual case in a test suite, and need no filtering.
        const bool isKnown = !metric->readsStoredNumbers && measures.errors.differingPixels == 0 &&
                             std::min(size.width, size.height) >= metric->leastSide;
        measures.values.emplace_back(metric, isKnown ? metric->whenIdentical : measurer.value(metric->key));
    }
    if (measures.errors.nonFinitePixels > 0)
        measures.nonFiniteAt = findDifferences(engine, a, b, options).at(0).position;
    return measures;
}

Measures pooled(const std::vector<std::pair<Measures, int>>& parts, std::int64_t differingPixels) {
    Measures all = parts[0].first;
    double channels = parts[0].second;
    for (const auto& [part, count] : std::span(parts).subspan(1)) {
        const double share = count / (channels += count);
        for (auto& [metric, value] : all.values) {
            const std::optional<double> other = part[metric->key];
            if (!value || !other)
                continue;
            const auto power = [](double decibels) { return std::pow(10, -decibels / 10); };
            switch (metric->pooling) {
            case Pooling::Worst:
                value =
                    metric->better == Better::Higher ? std::min(*value, *other) : std::max(*value, *other);
                break;
            case Pooling::Mean: value = std::lerp(*value, *other, share); break;
            case Pooling::MeanPower:
                value = -10 * std::log10(std::lerp(power(*value), power(*other), share));
                break;
            }
        }
        all.nonFiniteAt = all.errors.nonFinitePixels > 0 ? all.nonFiniteAt : part.nonFiniteAt;
        all.errors.nonFinitePixels =
            std::min(all.errors.nonFinitePixels + part.errors.nonFinitePixels, differingPixels);
        all.errors.outOfRange |= part.errors.outOfRange;
    }
    all.errors.differingPixels = differingPixels;
    for (auto& [metric, value] : all.values)
        if (metric->notation == Notation::PixelCount)
            value = double(differingPixels);
    return all;
}

QString scopeOf(const io::FileInfo& a, int frameOfA, const io::FileInfo& b, int frameOfB) {
    QStringList parts;
    for (const auto& [info, frame] : {std::tie(a, frameOfA), std::tie(b, frameOfB)}) {
        if (info.layers.size() > 1)
            parts << Text::tr("layer %1").arg(info.layer);
        if (info.frameCount > 1)
            parts << Text::tr("frame %1").arg(frame);
    }
    parts.removeDuplicates();
    return parts.join(", ");
}

QString identicalText(const Measures& measures) {
    return measures.scope.isEmpty() ? Text::tr("identical") : Text::tr("identical in %1").arg(measures.scope);
}

QString labelOf(const MetricInfo& metric) {
    return engineWords(metric.label);
}

QString numberOf(const MetricInfo& metric, double value) {
    const QString figure = metric.notation == Notation::Decimals ? QString::number(value, 'f', metric.digits)
                           : metric.notation == Notation::SignificantDigits
                               ? QString::number(value, 'g', metric.digits)
                               : QString::number(value, 'f', value == std::floor(value) ? 0 : 1);
    return (figure + ' ' + io::text(metric.unit)).trimmed();
}

QString explanationOf(const MetricInfo& metric) {
    return engineWords(metric.help) + ". " +
           (metric.better == Better::Higher ? Text::tr("Higher is better.") : Text::tr("Lower is better."));
}

MetricList liveMetrics(const MetricChoices& choices, bool areFloats) {
    MetricList live;
    for (const MetricInfo& metric : metricCatalog()) {
        // The standard ones clip at white, and would pass a light that is ten times too bright.
        const bool isUsual =
            metric.isStandard || (areFloats && (metric.key == "hdr_flip" || metric.key == "relmse"));
        if (const auto chosen = choices.find(&metric); chosen == choices.end() ? isUsual : chosen->second)
            live.push_back(&metric);
    }
    return live;
}

MetricList headlineMetrics(const MetricList& metrics) {
    MetricList few = metrics;
    std::erase_if(few, [](const MetricInfo* metric) {
        return metric->key == "max_error" || metric->key == "differing_pixels";
    });
    return few.empty() ? metrics : few;
}

Figures figuresOf(const Measures& measures) {
    Figures figures;
    for (const auto& [metric, value] : measures.values)
        figures.emplace_back(labelOf(*metric), figureOf(*metric, value, measures));
    return figures;
}

QString regionNote(texel::Rect region) {
    return Text::tr("Measured in the region %1x%2+%3+%4 only.")
        .arg(region.width)
        .arg(region.height)
        .arg(region.x)
        .arg(region.y);
}

QStringList caveatsOf(const Measures& measures) {
    QStringList caveats;
    if (measures.errors.outOfRange)
        caveats << Text::tr("SSIM and FLIP saw HDR or wide-gamut values clipped to 0-1.");
    if (measures.errors.nonFinitePixels > 0)
        caveats << Text::tr("Pixels with a NaN or an infinity in only one image: %1, starting at %2, %3.")
                       .arg(measures.errors.nonFinitePixels)
                       .arg(measures.nonFiniteAt.x)
                       .arg(measures.nonFiniteAt.y);
    return caveats;
}

QJsonObject jsonOf(const Measures& measures) {
    QJsonObject object{{"non_finite_pixels", qint64(measures.errors.nonFinitePixels)},
                       {"clipped", measures.errors.outOfRange}};
    for (const auto& [metric, value] : measures.values)
        object[io::text(metric->key)] = value && std::isfinite(*value) ? *value : QJsonValue();
    return object;
}

} // namespace texelview
