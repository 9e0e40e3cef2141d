#include "cli/report.h"

#include "base/messages.h"

#include <QFile>
#include <QIODevice>

namespace texelview::cli {
namespace {

QString element(const char* tag, const QString& text, const QString& attributes = {}) {
    return QString("<%1%2>%3</%1>").arg(tag, attributes, text.toHtmlEscaped());
}

QString statusOf(const PairResult& result) {
    return element("span", result.verdict(), QString(" class=\"status %1\"").arg(result.status()));
}

/// The page sorts by this, the better first.
QString sortKey(const Score& score) {
    return QString(R"( data-key="%1")").arg(std::clamp(score.badness(), -1e300, 1e300), 0, 'g', 12);
}

QString cellsOf(const Scores& scores) {
    QString cells;
    for (const Score& score : scores)
        cells += element("td", score.text(), sortKey(score) + (score.isBest ? R"( class="best")" : ""));
    return cells;
}

class Page {
public:
    explicit Page(const Report& report)
        : report_(report), metrics_(report.settings.metrics), remarks_(report.remarks) {}

    QByteArray html() {
        const std::vector<Standing> standings =
            ranked(standingsOf(report_.candidates, metrics_), *report_.settings.ranksBy);
        addSections(standings);
        for (const Candidate& candidate : report_.candidates)
            remarks_ << candidate.notes;
        QString tables = areSeveral() ? failures(standings) + ranking(standings) : QString();
        for (const Standing& each : standings)
            tables += pairTable(each);

        QFile file(":/report.html");
        [[maybe_unused]] const bool isBuiltIn = file.open(QIODevice::ReadOnly);
        const QString page = QString::fromUtf8(file.readAll());
        const Candidate& first = report_.candidates[0];
        const QString title = report_.reference.shown() + " (A) against " +
                              (areSeveral() ? QString("%1 candidates").arg(standings.size()) : first.name) +
                              " (B)";
        const QString summary = areSeveral()
                                    ? QString("Ranked by mean %1; each one's worst pairs come first.")
                                          .arg(labelOf(*report_.settings.ranksBy))
                                    : summaryOf(first.pairs) + ". The worst come first.";
        // One call fills every place, so that a % in a file's name is never taken for another.
        return page.section("%4", 0, 0)
                   .arg(title.toHtmlEscaped(), summary + ' ' + remarks_.join(' ').toHtmlEscaped(), tables)
                   .toUtf8() +
               sections_ + page.section("%4", 1).toUtf8();
    }

private:
    bool areSeveral() const { return report_.candidates.size() > 1; }

    /// The worst of every candidate before the second worst of any.
    void addSections(const std::vector<Standing>& standings) {
        std::size_t most = 0;
        for (const Candidate& candidate : report_.candidates)
            most = std::max(most, candidate.pairs.size());
        constexpr int mostFrames = 5;
        std::map<Path, int> framesShown;
        int leftOut = 0;
        for (std::size_t i = 0; i < most; ++i) {
            for (const Standing& each : standings) {
                const auto& [name, pairs, notes] = report_.candidates[each.index];
                if (i >= pairs.size() || !deservesPictures(pairs[i]))
                    continue;
                const bool isEnough =
                    pairs[i].isOfFilms && ++framesShown[pairs[i].sides[1].path] > mostFrames;
                leftOut += isEnough || !addSection(pairs[i], name);
            }
        }
        if (leftOut > 0)
            remarks_.prepend(
                QString("Only the worst have pictures: those of %1 more that differ are left out.")
                    .arg(leftOut));
    }

    bool deservesPictures(const PairResult& pair) const {
        return pair.measures ? pair.measures->errors.differingPixels > 0 ||
                                   (!report_.reference.isFolder() && !pair.partName)
                             : pair.sizesDiffer;
    }

    bool addSection(const PairResult& pair, const QString& candidate) {
        constexpr qsizetype mostPictureBytes = 30'000'000;
        if (sections_.size() >= mostPictureBytes)
            return false;
        QString pictures;
        try {
            report_.measurer.show(pair, [&](const PairMeasurer::Shown& shown) {
                pictures = picturesOf(shown, report_.settings.mapKind, report_.settings.mapGain);
            });
        } catch (const std::exception&) {
            remarks_ << messageOf(std::current_exception()) + '.';
            return false;
        }
        const QString anchor = QString("pair%1").arg(anchors_.size());
        anchors_[&pair] = anchor;
        const QString title =
            areSeveral() && report_.reference.isFolder() ? candidate + ": " + pair.title() : pair.title();
        sections_ += QString("<section id=\"%1\"><h2>%2 %3</h2>%4%5</section>\n")
                         .arg(anchor, title.toHtmlEscaped(), statusOf(pair),
                              element("p", pair.remarks().join(' ')), pictures)
                         .toUtf8();
        return true;
    }

    QString table(const QString& first, const QString& second, const QString& bodies) const {
        QString headings = element("th", first) + element("th", second);
        for (const texel::MetricInfo* metric : metrics_)
            headings += element("th", labelOf(*metric));
        return "<table>\n<thead><tr>" + headings + "</tr></thead>\n" + bodies + "</table>\n";
    }

    QString wideCell(const QString& text) const {
        return element("td", text, QString(R"( colspan="%1" class="why")").arg(metrics_.size()));
    }

    /// A row and its remarks stay together when the table is sorted.
    QString rowGroup(const QString& cells, const QStringList& remarks, const char* tag = "tbody") const {
        const QString more =
            remarks.isEmpty() ? "" : "<tr><td></td><td></td>" + wideCell(remarks.join(' ')) + "</tr>";
        return QString("<%1><tr>%2</tr>%3</%1>\n").arg(tag, cells, more);
    }

    /// A ranking puts the best first, so what failed stands before it.
    QString failures(const std::vector<Standing>& standings) const {
        QString items;
        for (const Standing& each : standings) {
            const auto& [name, pairs, notes] = report_.candidates[each.index];
            if (!std::ranges::all_of(pairs, [](const PairResult& pair) {
                    return pair.measures && pair.brokenThresholds.isEmpty();
                }))
                items += "<li>" + element("a", name, QString(" href=\"#candidate%1\"").arg(each.index)) +
                         ' ' + statusOf(pairs[0]) + ' ' + summaryOf(pairs) + "</li>";
        }
        return items.isEmpty() ? items : "<ul>" + items + "</ul>";
    }

    QString ranking(const std::vector<Standing>& standings) const {
        QString bodies;
        for (const Standing& each : standings) {
            const auto& [name, pairs, notes] = report_.candidates[each.index];
            bodies += rowGroup(
                "<td>" + element("a", name, QString(" href=\"#candidate%1\"").arg(each.index)) + "</td>" +
                    element("td", QString("%1 of %2")
                                      .arg(each.measured)
                                      .arg(report_.candidates[each.index].expectedPairs())) +
                    cellsOf(each.means),
                each.caveats);
        }
        return "<div id=\"ranking\">" + table("Candidate", "Pairs", bodies) + "</div>";
    }

    QString pairRow(const PairResult& pair) const {
        const auto anchor = anchors_.find(&pair);
        QString cells =
            "<td>" +
            (anchor != anchors_.end() ? element("a", pair.title(), " href=\"#" + anchor->second + '"')
                                      : pair.title().toHtmlEscaped()) +
            "</td><td>" + statusOf(pair) + "</td>";
        if (!pair.measures)
            return rowGroup(cells + wideCell(pair.error), {});
        const Scores scores = scoresOf(pair.measures, metrics_);
        for (int i = 0; const auto& [name, value] : figuresOf(*pair.measures))
            cells += element("td", value, sortKey(scores[i++]));
        return rowGroup(cells, anchor != anchors_.end() ? QStringList() : pair.remarks());
    }

    QString pairTable(const Standing& standing) const {
        const auto& [name, pairs, notes] = report_.candidates[standing.index];
        const auto isFolded = [several = pairs.size() > 1](const PairResult& pair) {
            return several && pair.status() == "identical";
        };
        QString bodies;
        QString folded;
        for (const PairResult& pair : pairs)
            (isFolded(pair) ? folded : bodies) += pairRow(pair);
        if (!folded.isEmpty())
            folded = "<details>" +
                     element("summary", QString("%1 identical").arg(std::ranges::count_if(pairs, isFolded))) +
                     table("Name", "Status", folded) + "</details>";
        if (standing.measured > 1 && !bodies.isEmpty())
            bodies += rowGroup("<td>Mean</td><td></td>" + cellsOf(standing.means), standing.caveats, "tfoot");
        return (areSeveral() ? element("h2", name, QString(" id=\"candidate%1\"").arg(standing.index)) : "") +
               (bodies.isEmpty() ? "" : table("Name", "Status", bodies)) + folded;
    }

    const Report& report_;
    const MetricList& metrics_;
    QStringList remarks_;
    QByteArray sections_;
    std::map<const PairResult*, QString> anchors_;
};

} // namespace

QByteArray toHtml(const Report& report) {
    return Page(report).html();
}

} // namespace texelview::cli
