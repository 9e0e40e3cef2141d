#include "ui/export/format_panel.h"

#include "base/messages.h"
#include "core/pairs/scores.h"
#include "core/pairs/verdict.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QButtonGroup>
#include <QPushButton>

namespace texelview {

FormatPanel::FormatPanel(EncodingView& view)
    : view_(view), column_(makeColumn(this, 6)),
      note_(paragraph(tr("Transparency is shown and scored over the background, which This image sets."))) {
    auto* titles = new QButtonGroup(this);
    for (const io::OutputFormat& format : io::outputFormats()) {
        if (!format.canBeLossy)
            continue;
        column_->addWidget(makeCard(format.extensions[0]));
        titles->addButton(cards_.back().title, int(cards_.size()) - 1);
    }
    connect(titles, &QButtonGroup::idClicked, this, [this](int index) {
        isChosen_ = true;
        view_.choose(index);
    });
    column_->addWidget(note_);
    connect(&view, &EncodingView::changed, this, &FormatPanel::refresh);
}

QWidget* FormatPanel::makeCard(const QString& extension) {
    const auto index = cards_.size();
    auto* save = new QPushButton(tr("Save this"));
    save->setObjectName("save-" + extension);
    save->setAutoDefault(false);
    const Card& card = cards_.emplace_back(
        Card{extension, tabButton("title-" + extension, {}), paragraph({}, "hint"), save});
    card.title->setToolTip(tr("Makes this the one in a wipe, a flicker or a difference"));
    connect(save, &QPushButton::clicked, this,
            [this, index] { emit saveWanted(ExportPreview::Outcome(*view_.results()[index].outcome)); });
    auto* frame = new QFrame;
    frame->setObjectName("card");
    auto* grid = new QGridLayout(frame);
    grid->setContentsMargins(4, 4, 6, 6);
    grid->setVerticalSpacing(2);
    grid->addWidget(card.title, 0, 0, Qt::AlignLeft);
    grid->addWidget(save, 0, 1);
    grid->addWidget(card.figures, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    card.figures->setContentsMargins(8, 0, 0, 0);
    return frame;
}

void FormatPanel::start(const ExportChoices& choices, const ProcessSettings& settings, int kilobytes,
                        std::int64_t pixels) {
    choices_ = choices;
    choices_.isLossless = choices_.prefersCoefficients = false;
    raisesLeft_ = choices.maxKilobytes ? 0 : 3;
    choices_.maxKilobytes = choices.maxKilobytes.value_or(std::max(kilobytes, 1));
    settings_ = settings;
    // From a twentieth of a bit for each pixel to four.
    const double perBit = double(pixels) / 8000;
    delete size_;
    size_ = new ValueEditor({.name = "equalSize",
                             .label = QT_TRANSLATE_NOOP("Steps", "Each at most"),
                             .unit = "kB",
                             .range = {1, 1e6},
                             .usualRange = {std::max(perBit / 20, 1.0), std::max(4 * perBit, 10.0)},
                             .whole = true,
                             .logarithmic = true},
                            true);

    column_->insertWidget(0, size_);
    connect(size_, &ValueEditor::edited, this, [this](double value) {
        size_->display(value);
        choices_.maxKilobytes = int(value);
        raisesLeft_ = 0;
        for (const Card& card : cards_)
            card.save->setEnabled(false);
        soon_.restart();
    });
    cards_[0].title->setChecked(true);
    isChosen_ = false;
    encode();
}

void FormatPanel::encode() {
    if (isHidden())
        return;
    size_->display(*choices_.maxKilobytes);
    std::vector<ExportPreview::Request> requests;
    requests.reserve(cards_.size());
    for (const Card& card : cards_) {
        requests.push_back({card.extension, settings_});
        requests.back().settings.write = choices_.optionsFor(card.extension, settings_.write);
    }
    view_.request(requests);
}

void FormatPanel::refresh() {
    const std::vector<EncodingView::Result>& results = view_.results();
    if (results.size() != cards_.size())
        return;
    // A size that nobody chose grows until every format fits, as lossless transparency may need.
    const auto isTooLarge = [](const EncodingView::Result& result) {
        return result.failure.contains("does not fit");
    };
    if (raisesLeft_ > 0 && std::ranges::any_of(results, isTooLarge)) {
        --raisesLeft_;
        *choices_.maxKilobytes *= 2;
        return encode();
    }
    const auto losesTransparency = [&](std::size_t i) {
        return results[i].outcome && results[i].outcome->isTransparent &&
               !io::holdsAlpha("a." + cards_[i].extension);
    };
    note_->setVisible(std::ranges::any_of(
        results, [](const auto& each) { return each.outcome && each.outcome->isTransparent; }));
    std::vector<Scores> scores(results.size());
    std::vector<Scores*> rivals;
    bool areAllIn = true;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto& [outcome, failure] = results[i];
        scores[i] = scoresOf(outcome ? outcome->measures : std::nullopt, parseMetrics("ssimulacra2,psnr"));
        if (!losesTransparency(i))
            rivals.push_back(&scores[i]);
        areAllIn &= !failure.isEmpty() || (outcome && outcome->measures);
    }
    if (areAllIn)
        markBest(rivals);
    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto& [outcome, failure] = results[i];
        const Card& card = cards_[i];
        card.title->setText((scores[i][0].isBest ? "★ " : "") +
                            (outcome ? outcome->title : io::outputFormatFor(card.extension)->title));
        card.save->setEnabled(outcome.has_value() && !soon_.isRunning());
        if (scores[i][0].isBest && !isChosen_) {
            card.title->setChecked(true);
            view_.choose(int(i));
        }
        QString text = !failure.isEmpty() ? capitalized(failure) + '.'
                       : outcome          ? bytesText(outcome->bytes) + '\n'
                                          : tr("Encoding…") + '\n';
        if (outcome && outcome->measures) {
            text = bytesText(outcome->bytes) + "  ·  " +
                   (losesTransparency(i) ? tr("Loses the transparency") : verdictOf(*outcome->measures)) +
                   '\n';
            for (const Score& score : scores[i])
                text += labelOf(*score.metric) + ' ' + score.text() + "  ";
        }

        card.figures->setText(text);
        card.figures->setToolTip(outcome ? "<p>" + outcome->remarks.join(' ').toHtmlEscaped() + "</p>"
                                         : QString());
    }
}

} // namespace texelview
