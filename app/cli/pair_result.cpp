#include "cli/pair_result.h"

#include "cli/terminal.h"
#include "io/recipes/step_text.h"

#include <QJsonArray>

#include <cmath>

namespace texelview::cli {
namespace {

QString csvText(QString text) {
    // A spreadsheet would run a cell that starts like a formula.
    if (const QString start = text.trimmed().left(1); !start.isEmpty() && QString("=+-@").contains(start))
        text.prepend('\'');
    return '"' + text.replace('"', "\"\"") + '"';
}

} // namespace

QString PairResult::status() const {
    if (!measures)
        return pathA.isEmpty() || pathB.isEmpty() ? "missing" : "error";
    return !brokenThresholds.isEmpty()             ? "fail"
           : measures->errors.differingPixels == 0 ? "identical"
                                                   : "pass";
}

QStringList PairResult::remarks() const {
    QStringList all = measures ? brokenThresholds + caveatsOf(*measures) + notes : QStringList{error};
    all.removeAll(QString());
    all.removeDuplicates();
    return all;
}

QStringList brokenThresholds(const Measures& measures, const Thresholds& thresholds) {
    const texel::PixelErrors& errors = measures.errors;
    QStringList broken;
    const auto check = [&](const char* option, std::optional<double> limit, bool holds) {
        if (limit && (!holds || errors.nonFinitePixels > 0))
            broken << QString("Breaks %1 %2.").arg(option, io::numberText(*limit));
    };
    const auto& [minPsnr, minSsim, maxFlip, maxError, maxDiffering] = thresholds;
    check("--min-psnr", minPsnr, errors.psnr >= minPsnr);
    // Too small for SSIM, a pair can only vouch for itself by being identical.
    check("--min-ssim", minSsim, measures.ssim ? measures.ssim >= minSsim : errors.differingPixels == 0);
    check("--max-flip", maxFlip, measures.flip <= maxFlip);
    // Errors are floats: 51 levels may come out a hair above 0.2.
    check("--max-error", maxError,
          errors.maxError <= maxError || (maxError > 0 && errors.maxError - 2e-7 <= maxError));
    check("--max-differing", maxDiffering, double(errors.differingPixels) <= maxDiffering);
    return broken;
}

void sortWorstFirst(std::vector<PairResult>& results) {
    std::ranges::stable_sort(results, std::greater{}, [](const PairResult& result) {
        const Measures measures = result.measures.value_or(Measures{});
        return std::tuple(!result.measures, !result.brokenThresholds.isEmpty(), measures.flip,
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
    if (!result.measures)
        return object;
    const auto& [errors, ssim, flip, pixels] = *result.measures;
    object["psnr"] = std::isfinite(errors.psnr) ? errors.psnr : QJsonValue();
    object["ssim"] = ssim ? *ssim : QJsonValue();
    object["flip"] = flip;
    object["max_error"] = errors.maxError;
    object["differing_pixels"] = qint64(errors.differingPixels);
    object["non_finite_pixels"] = qint64(errors.nonFinitePixels);
    object["clipped"] = errors.outOfRange;
    return object;
}

QByteArray toCsv(const std::vector<PairResult>& results) {
    const QStringList figures{"psnr", "ssim", "flip", "max_error", "differing_pixels"};
    QString table = "name,status," + figures.join(',') + ",remarks\r\n";
    for (const PairResult& result : results) {
        const QJsonObject object = toJson(result);
        QStringList cells{csvText(result.name.shown()), result.status()};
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
    const Figures figures = figuresOf(*pair.measures);
    printTable({figures.begin(), figures.end()});
    for (const QString& remark : pair.remarks())
        print(remark + '\n');
}

void printFolders(const std::vector<PairResult>& pairs, const QStringList& remarks, bool json) {
    QJsonArray objects;
    QList<std::pair<QString, QString>> rows;
    const auto columns = [](const QString& status, const Figures& figures, auto part) {
        QString line = status.leftJustified(9);
        for (const auto& figure : figures)
            line += (figure.*part).rightJustified(std::max<qsizetype>(figure.first.size(), 9) + 2);
        return line;
    };
    rows.emplace_back("Name", columns("Status", figuresOf({.pixels = 1}), &Figures::value_type::first));
    for (const PairResult& pair : pairs) {
        QJsonObject object = toJson(pair);
        object["name"] = pair.name.shown();
        objects << object;
        const QString line =
            pair.measures ? columns(pair.status(), figuresOf(*pair.measures), &Figures::value_type::second)
                          : pair.status().leftJustified(9);
        rows.emplace_back(pair.name.shown(), (line + "  " + pair.remarks().join(' ')).trimmed());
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
