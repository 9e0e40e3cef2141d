#include "io/recipes/kernel_text.h"
#include "base/messages.h"
#include "io/recipes/step_text.h"
#include <QRegularExpression>
#include <algorithm>

namespace texelview::io {
namespace {

using Pattern = QRegularExpression;

struct Line {
    QString place;
    QString text;
};

/// A lone slash divides the whole; several are fractions.
double takeDivisor(QString& text) {
    if (text.count('/') != 1 || text.section('/', 1).trimmed().contains(Pattern("[,;\\s]")))
        return 1;
    const double divisor = parseNumber(text.section('/', 1).trimmed());
    text = text.section('/', 0, 0);
    return divisor;
}

double cellIn(const QString& cell) {
    if (cell.isEmpty())
        refuse("a cell is empty");
    return cell.count('/') == 1 ? parseNumber(cell.section('/', 0, 0)) / parseNumber(cell.section('/', 1))
                                : parseNumber(cell);
}

texel::NumberRows rowsIn(const QList<Line>& lines) {
    static const Pattern between(R"(\s*[,;]\s*|\s+)");
    if (lines.isEmpty())
        refuse("there are no weights");
    texel::NumberRows rows;
    for (const auto& [place, text] : lines) {
        std::vector<double>& row = rows.emplace_back();
        try {
            std::ranges::transform(text.trimmed().split(between), std::back_inserter(row), cellIn);
        } catch (const texel::Error& error) {
            refuse(place + ": " + error.what());
        }
        if (row.size() != rows[0].size())
            refuse(QString("%1 has %2 numbers, but %3 has %4")
                       .arg(place)
                       .arg(row.size())
                       .arg(lines[0].place)
                       .arg(rows[0].size()));
    }
    return rows;
}

QList<Line> rowsOfOneLine(const QString& text, const Pattern& between) {
    QList<Line> rows;
    for (const QString& row : text.split(between))
        if (!row.trimmed().isEmpty())
            rows << Line{QString("row %1").arg(rows.size() + 1), row};
    return rows;
}

/// Something else parts the cells, and none has more than one comma, between digits.
bool hasDecimalCommas(const QList<Line>& lines) {
    static const Pattern number(R"(^[-+]?\d+(,\d+)?([eE][-+]?\d+)?$)");
    return std::ranges::all_of(lines, [](const Line& line) {
        const QStringList cells = line.text.split(Pattern(R"([;\s]+)"));
        return cells.size() > 1 &&
               std::ranges::all_of(cells, [](const QString& cell) { return cell.contains(number); });
    });
}

} // namespace

bool looksLikeKernel(const QString& argument) {
    static const Pattern weights(R"(^[-+−\s]*\.?\d([-+−\d\s./eE]*$|.*[,;]))");
    return argument.contains(weights) && !argument.contains(Pattern(R"(\.[A-Za-z]{2,}$)"));
}

TypedKernel parseKernelArgument(const QString& argument) {
    QString text = QString(argument).replace(u'−', '-');
    const double divisor = takeDivisor(text);
    return {rowsIn(rowsOfOneLine(text, Pattern(";"))), divisor};
}

TypedKernel parseKernelText(QString text) {
    text.replace(u'−', '-').replace(u'\u00a0', ' ').replace(Pattern("\r\n?"), "\n");
    text.remove(Pattern("^sep=.|#[^\n]*")).replace(Pattern("\"([-+]?\\d+),(\\d+)\""), "\\1.\\2");
    const double divisor = takeDivisor(text);
    text.replace(Pattern(R"([\]}] *,? *[\[{])"), ";").replace(Pattern(R"([\[\]{}"])"), " ");
    QList<Line> lines;
    for (int number = 1; QString & line : text.split('\n')) {
        const QString place = QString("line %1").arg(number++);
        if (!line.remove(Pattern(R"((?<![,;\s])[,;\s]+$)")).trimmed().isEmpty())
            lines << Line{place, line.trimmed()};
    }
    if (hasDecimalCommas(lines))
        for (Line& line : lines)
            line.text.replace(',', '.');
    // On a single line, semicolons part the rows if anything else parts the cells.
    if (lines.size() == 1 && lines[0].text.section(';', 0, 0).trimmed().contains(Pattern(R"([,\s])")))
        lines = rowsOfOneLine(lines[0].text, Pattern(";"));
    return {rowsIn(lines), divisor};
}

void setKernel(texel::Step& step, const TypedKernel& kernel) {
    step.set("weights", kernel.rows);
    step.set("divisor", kernel.divisor);
    validate(step);
}

} // namespace texelview::io
