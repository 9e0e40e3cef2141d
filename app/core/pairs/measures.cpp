#include "core/pairs/measures.h"
#include <texel/python_metrics.h>

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <QJsonArray>
#include <cmath>

namespace texelview {

using namespace texel;

namespace {

QString figureOf(const MetricInfo& metric, std::optional<double> value, const PairMeasures& measures) {
    if (measures.failures.contains(metric.key))
        return Text::tr("failed");
    if (!value)
        return measures.errors.countedPixels == 0 ? Text::tr("no values") : engineWords(metric.withoutValue);
    if (std::isinf(*value) && *value == metric.whenIdentical)
        return measures.errors.differingPixels == 0 ? identicalText(measures) : Text::tr("no finite error");
    const double percent =
        metric.notation == Notation::PixelCount ? 100 * *value / double(measures.pixels) : 0;
    return numberOf(metric, *value) +
           (percent >= 0.1 ? QString(" (%1%)").arg(percent, 0, 'f', 1) : QString());
}

} // namespace

MetricList parseMetrics(const QString& text) {
    std::vector<std::string_view> names;
    std::ranges::transform(knownMetrics(), std::back_inserter(names), &MetricInfo::key);
    names.emplace_back("all");
    MetricList chosen;
    for (const QString& key : text.split(',', Qt::SkipEmptyParts)) {
        const std::string name =
            key.contains(':') ? key.trimmed().toStdString() : std::string(names[io::parseChoice(key, names)]);
        if (name != names.back())
            allowMetric(*chosen.emplace_back(&metricNamed(name)));
        else
            for (const MetricInfo& metric : metricCatalog())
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

QString identicalText(const PairMeasures& measures) {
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
           (metric.better == Better::Higher  ? Text::tr("Higher is better.")
            : metric.better == Better::Lower ? Text::tr("Lower is better.")
                                             : Text::tr("Nearer to 0 is better."));
}

MetricList liveMetrics(const MetricChoices& choices, const Frame& first, const Frame& second) {
    const Format& a = first.info.pixelFormat;
    const Format& b = second.info.pixelFormat;
    const bool areLight = a.storesLight() && b.storesLight();
    const bool areVectors = a.isData() && b.isData() && a.channels == 2 && b.channels == 2;
    const bool areVideos = first.video && second.video;
    const auto holdsClasses = [](const Frame& each) {
        const Format& format = each.info.pixelFormat;
        return each.info.channelNames.size() == 1 &&
               (format.isLabels() || (format.depth == Depth::U8 && each.opening == Opening::Auto));
    };
    const bool areClasses = (holdsClasses(first) && (holdsClasses(second) || second.info.isIndexed)) ||
                            (first.info.isIndexed && holdsClasses(second));
    MetricList live;
    for (const MetricInfo* metric : knownMetrics()) {
        // Those who read numbers want the largest error in them too.
        const bool isUsual = metric->isStandard || (areLight && metric->key == "relmse") ||
                             ((areLight || a.isData()) && metric->key == "max_abs") ||
                             (areVectors && metric->key == "epe") || (areVideos && metric->key == "psnr_y") ||
                             (areClasses && metric->key == "miou");
        if (const auto chosen = choices.find(metric); chosen == choices.end() ? isUsual : chosen->second)
            live.push_back(metric);
    }
    return live;
}

MetricList headlineMetrics(const MetricList& metrics) {
    MetricList few = metrics;
    std::erase_if(few, [](const MetricInfo* metric) {
        return metric->key == "max_error" || metric->key == "max_abs" || metric->key == "differing_pixels";
    });
    return few.empty() ? metrics : few;
}

Figures figuresOf(const PairMeasures& measures) {
    Figures figures;
    for (const auto& [metric, value] : measures.values)
        figures.emplace_back(labelOf(*metric), figureOf(*metric, value, measures));
    return figures;
}

QStringList rangeNote(const PairMeasures& measures) {
    const auto words = [](double number) {
        return QString::number(number, 'g', number == std::round(number) ? 12 : 7);
    };
    return measures.range ? QStringList{Text::tr("Range of the metrics: %1 to %2.")
                                            .arg(words(measures.range->low), words(measures.range->high))}
                          : QStringList();
}

QString regionNote(texel::Rect region) {
    return Text::tr("Measured in the region %1x%2+%3+%4 only.")
        .arg(region.width)
        .arg(region.height)
        .arg(region.x)
        .arg(region.y);
}

QStringList maskNote(const Path& mask) {
    return mask.isEmpty() ? QStringList() : QStringList{Text::tr("Masked by %1.").arg(mask.name().shown())};
}

QStringList failuresOf(const PairMeasures& measures) {
    QStringList failures;
    for (const auto& [key, cause] : measures.failures)
        failures << io::text(key) + ": " + QString::fromStdString(cause);
    return failures;
}

QStringList caveatsOf(const PairMeasures& measures) {
    QStringList caveats = failuresOf(measures);
    if (measures.isClipped)
        caveats << Text::tr("FLIP saw HDR or wide-gamut values clipped to sRGB.");
    if (measures.missingPixels > 0)
        caveats << Text::tr("Pixels that are missing, and left out of the means: %1.")
                       .arg(measures.missingPixels);
    if (measures.errors.nonFinitePixels > 0)
        caveats
            << (measures.areData
                    ? Text::tr("Pixels that only B lacks, or lacks in another way: %1, starting at %2, %3.")
                    : Text::tr("Pixels with a NaN or an infinity in only one image: %1, starting at %2, %3."))
                   .arg(measures.errors.nonFinitePixels)
                   .arg(measures.nonFiniteAt.x)
                   .arg(measures.nonFiniteAt.y);
    return caveats;
}

QJsonObject jsonOf(const PairMeasures& measures) {
    QJsonObject object{{"non_finite_pixels", qint64(measures.errors.nonFinitePixels)},
                       {"clipped", measures.isClipped}};
    if (const auto& range = measures.range)
        object["range"] = QJsonArray{range->low, range->high};
    for (const auto& [metric, value] : measures.values)
        object[io::text(metric->key)] = value && std::isfinite(*value) ? *value : QJsonValue();
    return object;
}

} // namespace texelview
