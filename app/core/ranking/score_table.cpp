#include "core/ranking/score_table.h"

#include "base/csv.h"
#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <QChar>
#include <QHash>
#include <QRegularExpression>

#include <cmath>

namespace texelview {
namespace {

struct Markup {
    QString (*escaped)(const QString&);
    QString bold;
    QString infinity;
    QString none;
    /// Indexed by texel::Better.
    QStringList arrows;
    bool hasRemarkColumn = true;
};

QString markdownText(const QString& text) {
    static const QRegularExpression special(R"(([\\`*_\[\]<>|~&$#!]))");
    return text.simplified().replace(special, R"(\\1)");
}

QString latexText(const QString& text) {
    static const QHash<QChar, QString> spelled{{'\\', R"(\textbackslash{})"},
                                               {'~', R"(\textasciitilde{})"},
                                               {'^', R"(\textasciicircum{})"},
                                               {'<', R"(\textless{})"},
                                               {'>', R"(\textgreater{})"},
                                               {'|', R"(\textbar{})"},
                                               // After a row's end these would be taken for its options.
                                               {'[', "{[}"},
                                               {'*', "{*}"},
                                               {u'σ', R"($\sigma$)"},
                                               {u'Δ', R"($\Delta$)"}};
    QString escaped;
    for (const QChar letter : text.simplified())
        escaped += spelled.value(letter, QString("#$%&_{}").contains(letter) ? '\\' + QString(letter)
                                                                             : QString(letter));
    return escaped;
}

bool hasRemarks(const ScoreTable& table) {
    return std::ranges::any_of(table.rows, [](const ScoreTable::Row& row) { return !row.remarks.isEmpty(); });
}

/// The headings first.
QList<QStringList> cellsOf(const ScoreTable& table, const Markup& markup) {
    QList<QStringList> lines{{}};
    std::ranges::transform(table.headings, std::back_inserter(lines[0]), markup.escaped);
    for (const texel::MetricInfo* metric : table.metrics)
        lines[0] << markup.escaped(labelOf(*metric) +
                                   (metric->unit.empty() ? "" : " (" + io::text(metric->unit) + ')')) +
                        ' ' + markup.arrows[int(metric->better)];
    const bool needsRemarks = markup.hasRemarkColumn && hasRemarks(table);
    if (needsRemarks)
        lines[0] << Text::tr("Remarks");
    for (const auto& [names, scores, remarks] : table.rows) {
        QStringList& cells = lines.emplace_back();
        std::ranges::transform(names, std::back_inserter(cells), markup.escaped);
        for (const Score& score : scores) {
            const QString number = !score.value               ? markup.none
                                   : std::isinf(*score.value) ? markup.infinity
                                                              : score.text().section(' ', 0, 0);
            cells << (score.isBest ? markup.bold.arg(number) : number);
        }
        if (needsRemarks)
            cells << markup.escaped(remarks);
    }
    return lines;
}

} // namespace

QString ScoreTable::toCsv() const {
    QStringList keys = headings;
    for (const texel::MetricInfo* metric : metrics)
        keys << io::text(metric->key);
    QString text = keys.join(',').toLower() + ",remarks\r\n";
    for (const auto& [names, scores, remarks] : rows) {
        QStringList cells;
        std::ranges::transform(names, std::back_inserter(cells), csvText);
        for (const Score& score : scores)
            cells << (score.value && std::isfinite(*score.value) ? io::numberText(*score.value) : "");
        text += cells.join(',') + ',' + csvText(remarks) + "\r\n";
    }
    return text;
}

QString ScoreTable::toMarkdown() const {
    QStringList lines;
    for (const QStringList& cells : cellsOf(*this, {markdownText, "**%1**", "∞", "–", {"↑", "↓", "→0"}}))
        lines << "| " + cells.join(" | ") + " |";
    lines.insert(1, '|' + QString("---|").repeated(headings.size()) +
                        QString("--:|").repeated(std::ssize(metrics)) + (hasRemarks(*this) ? "---|" : ""));
    return lines.join('\n') + '\n';
}

QString ScoreTable::toLatex() const {
    QStringList lines;
    for (const QStringList& cells :
         cellsOf(*this, {latexText,
                         R"(\textbf{%1})",
                         R"($\infty$)",
                         "--",
                         {R"($\uparrow$)", R"($\downarrow$)", R"($\rightarrow 0$)"},
                         false}))
        lines << cells.join(" & ") + R"( \\)";
    lines.insert(1, R"(\midrule)");
    const QString columns = QString(headings.size(), 'l') + QString(std::ssize(metrics), 'r');
    QString text = "\\begin{tabular}{" + columns + "}\n\\toprule\n" + lines.join('\n') +
                   "\n\\bottomrule\n\\end{tabular}\n";
    for (const Row& row : rows)
        if (!row.remarks.isEmpty())
            text += "% " + (row.names.join(", ") + ": " + row.remarks).simplified() + '\n';
    return text;
}

} // namespace texelview
