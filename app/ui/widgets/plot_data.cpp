#include "ui/widgets/plot_data.h"

#include "base/csv.h"

#include <QRegularExpression>
#include <QStringList>

#include <cmath>

namespace texelview {

texel::ValueAxis PlotData::yAxis(bool isLogarithmic) const {
    texel::Interval range{areCounts ? 0 : INFINITY, -INFINITY};
    double least = INFINITY;
    double inner = 0;
    for (const Series& each : series) {
        for (std::size_t i = 0; i < each.values.size(); ++i) {
            const double value = each.values[i];
            if (!std::isfinite(value))
                continue;
            range = {std::min(range.low, value), std::max(range.high, value)};
            least = value == 0 ? least : std::min(least, std::abs(value));
            inner = i == 0 || i + 1 == each.values.size() ? inner : std::max(inner, value);
        }
    }
    if (range.low > range.high)
        return {};
    if (areCounts && !isLogarithmic && inner > 0)
        range.high = std::min(range.high, 1.5 * inner);
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    const double margin = range.low == range.high ? std::max(0.5, largest * 1e-4) : 0;
    const double knee = std::isfinite(least) ? std::max(least / 2, largest * 1e-9) : 1;
    return {{range.low - (areCounts ? 0 : margin), range.high + margin}, isLogarithmic ? knee : 0};
}

QString PlotData::toCsv() const {
    const auto text = [](double number) {
        return double(float(number)) == number && number != std::floor(number)
                   ? QString::number(number, 'g', 9)
                   : QString::number(number, 'g', 15);
    };
    QStringList heading{csvText(xName)};
    for (const Series& each : series)
        heading << csvText(each.name);
    QString table = heading.join(',') + '\n';
    for (std::size_t i = 0; i < places.size(); ++i) {
        table += text(places[i]);
        for (const Series& each : series)
            table += ',' + text(each.values[i]);
        table += '\n';
    }
    return table;
}

std::vector<double> ticksOf(const texel::ValueAxis& axis, int count) {
    const auto [low, high] = axis.range;
    std::vector<double> ticks;
    if (const double largest = std::max(-low, high);
        axis.knee > 0 && std::abs(std::asinh(high / axis.knee) - std::asinh(low / axis.knee)) > 4) {
        std::vector<double> powers{0};
        for (int power = int(std::ceil(std::log10(2 * axis.knee))); power <= std::log10(largest); ++power)
            powers.insert(powers.end(), {-std::pow(10, power), std::pow(10, power)});
        std::ranges::sort(powers);
        for (const double power : powers)
            if (power >= low && power <= high &&
                (ticks.empty() || axis.placeOf(power) - axis.placeOf(ticks.back()) > 0.8 / count))
                ticks.push_back(power);
        return ticks;
    }
    const double rough = (high - low) / count;
    const double unit = std::pow(10, std::floor(std::log10(rough)));
    const double step = unit * (rough < 1.3 * unit   ? 1
                                : rough < 2.6 * unit ? 2
                                : rough < 6.5 * unit ? 5
                                                     : 10);
    for (int i = 0; i <= 2 * count; ++i)
        if (const double tick = (std::ceil(low / step) + i) * step; tick <= high)
            ticks.push_back(tick + 0.0);
    return ticks;
}

QString tickText(double value) {
    const double size = std::abs(value);
    if (size >= 1e9 || (size < 1e-3 && size > 0))
        return QString::number(value, 'e', 9).replace(QRegularExpression(R"(\.?0*e\+?(-?)0?)"), "e\\1");
    const auto [unit, suffix] = size >= 1e6   ? std::pair(1e6, "M")
                                : size >= 1e4 ? std::pair(1e3, "k")
                                              : std::pair(1.0, "");
    return QString::number(value / unit, 'g', 10) + suffix;
}

} // namespace texelview
