#include "cli/results.h"

#include "base/csv.h"
#include "cli/terminal.h"
#include "core/ranking/results_json.h"
#include "io/recipes/step_text.h"

#include <QJsonValue>
#include <QXmlStreamWriter>

#include <cmath>

namespace texelview::cli {
namespace {

using Rows = QList<std::pair<QString, QString>>;

QString columns(const QString& status, const Figures& figures, const QStringList& remarks = {}) {
    QString line = status.leftJustified(9);
    for (const auto& [label, value] : figures)
        line += ' ' + value.rightJustified(std::max<qsizetype>(label.size(), 10) + 1);
    return remarks.isEmpty() ? line : line + "  " + remarks.join(' ');
}

QString headings(const QString& status, const MetricList& metrics) {
    Figures labels;
    for (const texel::MetricInfo* metric : metrics)
        labels.emplace_back(labelOf(*metric), labelOf(*metric));
    return columns(status, labels);
}

Figures meansOf(const Standing& standing) {
    Figures figures;
    for (const Score& score : standing.measured > 0 ? standing.means : Scores())
        figures.emplace_back(labelOf(*score.metric), (score.isBest ? "*" : "") + score.text());
    return figures;
}

/// What is said of every frame of a film is said once.
QStringList sharedRemarks(const Candidate& candidate) {
    std::optional<QStringList> shared;
    for (const PairResult& pair : candidate.pairs) {
        if (!pair.measures || !pair.isOfFilms)
            continue;
        const QStringList own = pair.remarks();
        shared = shared.value_or(own);
        shared->removeIf([&](const QString& remark) {
            return !own.contains(remark) || pair.brokenThresholds.contains(remark);
        });
    }
    return shared.value_or(QStringList());
}

void printPairs(const Candidate& candidate, const Standing& standing, const MetricList& metrics,
                bool listsAll) {
    constexpr int worstFrames = 10;
    constexpr int firstErrors = 3;
    const QStringList shared = sharedRemarks(candidate);
    std::map<std::pair<Path, bool>, int> listed;
    int unlisted = 0;
    Rows rows{{"Name", headings("Status", metrics)}};
    for (const PairResult& pair : candidate.pairs) {
        if (pair.isOfFilms && !listsAll &&
            ++listed[{pair.name, pair.measures.has_value()}] > (pair.measures ? worstFrames : firstErrors)) {
            ++unlisted;
            continue;
        }
        QStringList remarks = pair.remarks();
        remarks.removeIf([&](const QString& remark) {
            return pair.isOfFilms && (shared.contains(remark) || candidate.notes.contains(remark));
        });
        rows.emplace_back(
            pair.title(),
            columns(pair.status(), pair.measures ? figuresOf(*pair.measures) : Figures(), remarks));
    }
    if (standing.measured > 1)
        rows.emplace_back("Mean", columns({}, meansOf(standing), standing.caveats));
    printTable(rows);
    if (unlisted > 0)
        print(QString("These are the worst frames; --all lists the other %1.\n").arg(unlisted));
    for (const QString& remark : shared)
        if (!candidate.notes.contains(remark))
            print(printable(remark) + '\n');
}

void printRanking(const std::vector<Candidate>& candidates, const std::vector<Standing>& standings,
                  const MeasureSettings& settings) {
    const MetricList& metrics = settings.metrics;
    Rows rows{{"Candidate", headings("Pairs", metrics)}};
    for (const Standing& each : ranked(standings, *settings.ranksBy)) {
        const auto& [name, pairs, notes] = candidates[each.index];
        rows.emplace_back(
            name, columns(QString("%1 of %2").arg(each.measured).arg(candidates[each.index].expectedPairs()),
                          meansOf(each), pairs.size() == 1 ? pairs[0].remarks() : each.caveats));
    }
    printTable(rows);
    print(QString("Ranked by mean %1; * marks the best.\n").arg(labelOf(*settings.ranksBy)));
}

} // namespace

void printPair(const PairResult& pair) {
    printTable(figuresOf(*pair.measures));
    for (const QString& remark : pair.remarks())
        print(printable(remark) + '\n');
}

QJsonObject jsonOf(const std::vector<Candidate>& candidates, const MetricList& metrics,
                   const QStringList& unmeasured, bool listsOne) {
    const bool isList = listsOne || candidates.size() > 1;
    QJsonArray all;
    for (const Standing& each : standingsOf(candidates, metrics)) {
        QJsonObject object = jsonOf(candidates[each.index], each);
        if (isList)
            object["name"] = candidates[each.index].name;
        all << object;
    }
    QJsonObject root = isList ? QJsonObject{{"candidates", all}} : all[0].toObject();
    root["remarks"] = QJsonArray::fromStringList(unmeasured);
    return root;
}

void printMany(const std::vector<Candidate>& candidates, const MeasureSettings& settings,
               const QStringList& unmeasured, bool listsAll) {
    const MetricList& metrics = settings.metrics;
    const std::vector<Standing> standings = standingsOf(candidates, metrics);
    const bool areSeveral = candidates.size() > 1;
    for (const Standing& each : standings) {
        const Candidate& candidate = candidates[each.index];
        if (areSeveral && candidate.pairs.size() == 1)
            continue;
        if (areSeveral)
            print(printable(candidate.name + ", " + summaryOf(candidate.pairs)) + '\n');
        printPairs(candidate, each, metrics, listsAll);
        if (areSeveral)
            print("\n");
    }
    if (areSeveral)
        printRanking(candidates, standings, settings);
    for (const Candidate& candidate : candidates)
        for (const QString& note : candidate.notes)
            print(printable(note) + '\n');
    for (const QString& remark : unmeasured)
        print(printable(remark) + '\n');
    if (!areSeveral)
        print(summaryOf(candidates[0].pairs) + '\n');
}

QByteArray toCsv(const std::vector<Candidate>& candidates, const MetricList& metrics,
                 const QStringList& unmeasured) {
    const bool areSeveral = candidates.size() > 1;
    QStringList keys;
    for (const texel::MetricInfo* metric : metrics)
        keys << io::text(metric->key);
    const auto hasFilms = [](const Candidate& each) {
        return std::ranges::any_of(each.pairs, &PairResult::isOfFilms);
    };
    const bool listsFrames = std::ranges::any_of(candidates, hasFilms);
    if (listsFrames)
        keys.prepend("frame");
    QString table =
        QString(areSeveral ? "candidate," : "") + "name,status," + keys.join(',') + ",remarks\r\n";
    for (const auto& [name, pairs, notes] : candidates) {
        // Those of films are for plotting, and stay in order.
        std::vector<std::reference_wrapper<const PairResult>> rows(pairs.begin(), pairs.end());
        if (listsFrames)
            std::ranges::sort(rows, {}, [](const PairResult& pair) { return pair.place; });
        for (const PairResult& pair : rows) {
            const QJsonObject object = jsonOf(pair);
            QStringList cells{csvText(pair.title()), pair.status()};
            if (areSeveral)
                cells.prepend(csvText(name));
            for (const QString& key : keys)
                cells << (object[key].isDouble() ? io::numberText(object[key].toDouble()) : "");
            table += cells.join(',') + ',' + csvText(pair.remarks().join(' ')) + "\r\n";
        }
    }
    for (const QString& remark : unmeasured)
        table += QString(areSeveral ? ",,skipped" : ",skipped") + QString(keys.size() + 1, ',') +
                 csvText(remark) + "\r\n";
    // Excel reads UTF-8 only after a byte-order mark, which plain ASCII can do without.
    const QByteArray bytes = table.toUtf8();
    return bytes.size() == table.size() ? bytes : "\xEF\xBB\xBF" + bytes;
}

QByteArray toJunit(const std::vector<Candidate>& candidates, const QStringList& unmeasured) {
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const auto& [name, pairs, notes] : candidates) {
        xml.writeStartElement("testsuite");
        // XML has no way to write a control character.
        xml.writeAttribute("name", printable(name));
        xml.writeAttribute("tests", QString::number(pairs.size()));
        xml.writeAttribute("failures",
                           QString::number(std::ranges::count(pairs, "fail", &PairResult::status)));
        xml.writeAttribute("errors", QString::number(std::ranges::count_if(
                                         pairs, [](const PairResult& pair) { return !pair.measures; })));
        for (const PairResult& pair : pairs) {
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", printable(name));
            xml.writeAttribute("name", printable(pair.title()));
            if (!pair.measures || !pair.brokenThresholds.isEmpty()) {
                xml.writeEmptyElement(pair.measures ? "failure" : "error");
                xml.writeAttribute("message",
                                   printable(pair.measures ? pair.brokenThresholds.join(' ') : pair.error));
            }
            QStringList lines;
            for (const auto& [label, value] : pair.measures ? figuresOf(*pair.measures) : Figures())
                lines << printable(label + ' ' + value);
            xml.writeTextElement("system-out", lines.join('\n') + '\n' + printable(pair.remarks().join(' ')));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    if (!unmeasured.isEmpty()) {
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "not measured");
        xml.writeAttribute("tests", QString::number(unmeasured.size()));
        xml.writeAttribute("skipped", QString::number(unmeasured.size()));
        for (const QString& remark : unmeasured) {
            xml.writeStartElement("testcase");
            xml.writeAttribute("name", printable(remark));
            xml.writeEmptyElement("skipped");
            xml.writeEndElement();
        }
    }
    xml.writeEndDocument();
    return bytes;
}

} // namespace texelview::cli
