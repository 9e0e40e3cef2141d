#include "cli/pair_result.h"

#include "base/csv.h"
#include "cli/terminal.h"
#include "io/recipes/step_text.h"

#include <QJsonArray>

#include <cmath>

namespace texelview::cli {

QString PairResult::status() const {
    if (!measures)
        return pathA.isEmpty() || pathB.isEmpty() ? "missing" : "error";
    return !brokenThresholds.isEmpty()             ? "fail"
           : measures->errors.differingPixels == 0 ? "identical"
                                                   : "pass";
}

QString PairResult::verdict() const {
    return measures && status() == "identical" ? identicalText(*measures) : status();
}

QStringList PairResult::remarks() const {
    QStringList all = measures ? brokenThresholds + caveatsOf(*measures) + notes : QStringList{error} + notes;
    all.removeAll(QString());
    all.removeDuplicates();
    return all;
}

QStringList brokenThresholds(const Measures& measures, const std::vector<Threshold>& thresholds) {
    QStringList broken;
    for (const auto& [metric, value] : measures.values) {
        for (const auto& [limited, isLeast, limit, asTyped] : thresholds) {
            const double slack = limit == metric->whenIdentical ? 0 : metric->slack;
            // Too small for a metric, a pair can only vouch for itself by being identical.
            const bool holds = !value    ? measures.errors.differingPixels == 0
                               : isLeast ? *value + slack >= limit
                                         : *value - slack <= limit;
            if (limited == metric && (!holds || measures.errors.nonFinitePixels > 0))
                broken << QString("Breaks %1%2%3.")
                              .arg(asTyped, io::numberText(limit),
                                   holds ? QString(", because of the NaN or infinity at %1, %2")
                                               .arg(measures.nonFiniteAt.x)
                                               .arg(measures.nonFiniteAt.y)
                                         : "");
        }
    }
    return broken;
}

void sortWorstFirst(std::vector<PairResult>& results) {
    std::ranges::stable_sort(results, std::greater{}, [](const PairResult& result) {
        const Measures measures = result.measures.value_or(Measures{});
        return std::tuple(!result.measures, !result.brokenThresholds.isEmpty(), measures["flip"],
                          measures.errors.differingPixels);
    });
}

QString summaryOf(const std::vector<PairResult>& results) {
    QStringList counts;
    for (const char* status : {"identical", "pass", "fail", "missing", "error"})
        if (const auto count = std::ranges::count(results, status, &PairResult::status); count > 0)
            counts << QString("%1 %2").arg(count).arg(status);
    return QString("%1 %2: %3")
        .arg(results.size())
        .arg(results.size() == 1 ? "pair" : "pairs", counts.join(", "));
}

QJsonObject toJson(const PairResult& result) {
    QJsonObject object{{"status", result.status()},
                       {"remarks", QJsonArray::fromStringList(result.remarks())}};
    if (!result.layer.isEmpty())
        object["layer"] = result.layer;
    if (result.frame)
        object["frame"] = *result.frame;
    if (!result.measures)
        return object;
    const texel::PixelErrors& errors = result.measures->errors;
    for (const auto& [metric, value] : result.measures->values)
        object[io::text(metric->key)] = value && std::isfinite(*value) ? *value : QJsonValue();
    object["non_finite_pixels"] = qint64(errors.nonFinitePixels);
    object["clipped"] = errors.outOfRange;
    return object;
}

QByteArray toCsv(const std::vector<PairResult>& results, const MetricList& metrics) {
    QStringList figures;
    for (const texel::MetricInfo* metric : metrics)
        figures << io::text(metric->key);
    QString table = "name,status," + figures.join(',') + ",remarks\r\n";
    for (const PairResult& result : results) {
        const QJsonObject object = toJson(result);
        QStringList cells{csvText(result.title()), result.status()};
        for (const QString& figure : figures)
            cells << (object[figure].isDouble() ? io::numberText(object[figure].toDouble()) : "");
        table += cells.join(',') + ',' + csvText(result.remarks().join(' ')) + "\r\n";
    }
    // Excel reads UTF-8 only after a byte-order mark, which plain ASCII can do without.
    const QByteArray bytes = table.toUtf8();
    return bytes.size() == table.size() ? bytes : "\xEF\xBB\xBF" + bytes;
}

void printPair(const PairResult& pair, bool json) {
    if (json)
        return print(toJson(pair));
    printTable(figuresOf(*pair.measures));
    for (const QString& remark : pair.remarks())
        print(printable(remark) + '\n');
}

void printFolders(const std::vector<PairResult>& pairs, const MetricList& metrics, const QStringList& remarks,
                  bool json) {
    QJsonArray objects;
    QList<std::pair<QString, QString>> rows;
    const auto columns = [](const QString& status, const Figures& figures) {
        QString line = status.leftJustified(9);
        for (const auto& [label, value] : figures)
            line += ' ' + value.rightJustified(std::max<qsizetype>(label.size(), 9) + 1);
        return line;
    };
    Figures headings;
    for (const texel::MetricInfo* metric : metrics)
        headings.emplace_back(labelOf(*metric), labelOf(*metric));
    rows.emplace_back("Name", columns("Status", headings));
    for (const PairResult& pair : pairs) {
        QJsonObject object = toJson(pair);
        object["name"] = pair.title();
        objects << object;
        const QString line = pair.measures ? columns(pair.status(), figuresOf(*pair.measures))
                                           : pair.status().leftJustified(9);
        rows.emplace_back(pair.title(), (line + "  " + pair.remarks().join(' ')).trimmed());
    }
    if (json)
        return print(QJsonObject{{"pairs", objects},
                                 {"summary", summaryOf(pairs)},
                                 {"remarks", QJsonArray::fromStringList(remarks)}});
    printTable(rows);
    for (const QString& remark : remarks)
        print(printable(remark) + '\n');
    print(summaryOf(pairs) + '\n');
}

} // namespace texelview::cli
