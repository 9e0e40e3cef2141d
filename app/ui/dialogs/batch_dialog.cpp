#include "ui/dialogs/batch_dialog.h"

#include "base/messages.h"
#include "io/files/file_claims.h"
#include "io/files/folder.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_options.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>

namespace texelview {

namespace {

Path typedPath(const QLineEdit* field) {
    const QString text = field->text();
    return text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

} // namespace

BatchDialog::BatchDialog(QWidget* parent, ProcessSettings settings, const Path& folder, Paths openFiles)
    : QDialog(parent), settings_(std::move(settings)), openFiles_(std::move(openFiles)), form_(new QWidget),
      input_(new QLineEdit), output_(new QLineEdit), format_(new QComboBox), quality_(new QSpinBox),
      existing_(new QComboBox), keepMetadata_(makeKeepMetadataBox(settings_.write.strip)),
      bar_(new QProgressBar), status_(paragraph({}, "batchStatus")), failures_(new QPlainTextEdit),
      start_(new QPushButton(tr("&Start"))), close_(new QPushButton) {
    setWindowTitle(tr("Run the steps on many files"));
    setMinimumWidth(600);
    form_->setLayout(makeForm(folder));
    bar_->setTextVisible(false);
    bar_->setFixedHeight(8);
    failures_->setReadOnly(true);
    failures_->setAccessibleName(tr("Failures and remarks"));
    failures_->setMinimumHeight(8 * fontMetrics().lineSpacing());
    failures_->hide();
    start_->setObjectName("start");
    start_->setDefault(true);
    status_->setText(tr("Steps to run on each file: %1.")
                         .arg(std::ranges::count_if(settings_.recipe.steps, &texel::Step::enabled)));

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(status_, 1);
    buttons->addWidget(close_);
    buttons->addWidget(start_);
    auto* column = new QVBoxLayout(this);
    column->setSpacing(12);
    for (QWidget* widget : std::initializer_list<QWidget*>{form_, bar_, failures_})
        column->addWidget(widget);
    column->addLayout(buttons);

    connect(start_, &QPushButton::clicked, this, &BatchDialog::start);
    connect(close_, &QPushButton::clicked, this, &BatchDialog::reject);
    connect(&job_, &JobQueue::becameIdle, this, &BatchDialog::refresh);
    connect(&job_, &JobQueue::failed, this,
            [this](const std::exception_ptr& failure) { status_->setText(messageOf(failure)); });
    refresh();
}

QLayout* BatchDialog::makeForm(const Path& folder) {
    input_->setObjectName("input");
    output_->setObjectName("output");
    input_->setText(folder.stored());
    output_->setText((folder.isEmpty() ? Path() : folder / "results").stored());
    connect(input_, &QLineEdit::textEdited, this, [this] { files_.clear(); });
    format_->addItems(QStringList{tr("As each input")} + io::writableExtensions());
    quality_->setRange(0, 100);
    quality_->setSpecialValueText(tr("Default"));
    quality_->setButtonSymbols(QSpinBox::NoButtons);
    existing_->addItems({tr("Report as an error"), tr("Skip, to resume"), tr("Replace")});

    const auto row = [this](QLineEdit* field, const QString& name, bool takesFiles) {
        auto* line = new QHBoxLayout;
        field->setAccessibleName(name);
        line->addWidget(field, 1);
        auto* chooseFolder = new QPushButton(tr("Folder…"));
        line->addWidget(chooseFolder);
        connect(chooseFolder, &QPushButton::clicked, this, [=, this] {
            if (const QString chosen = QFileDialog::getExistingDirectory(this, name, field->text());
                !chosen.isEmpty()) {
                field->setText(chosen);
                emit field->textEdited(chosen);
            }
        });
        if (takesFiles) {
            auto* chooseFiles = new QPushButton(tr("Files…"));
            line->addWidget(chooseFiles);
            connect(chooseFiles, &QPushButton::clicked, this, [=, this] {
                if (const QStringList chosen = QFileDialog::getOpenFileNames(this, name, {}, imageFilter());
                    !chosen.isEmpty()) {
                    files_ = {chosen.begin(), chosen.end()};
                    field->setText(tr("Chosen files: %1").arg(chosen.size()));
                }
            });
        }
        return line;
    };
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    const auto label = [](const QString& text, QWidget* field) {
        auto* name = new QLabel(text);
        name->setBuddy(field);
        return name;
    };
    form->addRow(label(tr("F&rom"), input_), row(input_, tr("Input"), true));
    form->addRow(label(tr("&To"), output_), row(output_, tr("Output folder"), false));
    form->addRow(tr("&Format"), format_);
    form->addRow(tr("&Quality"), quality_);
    form->addRow(tr("&Existing files"), existing_);
    form->addRow(QString(), keepMetadata_);
    return form;
}

void BatchDialog::start() {
    ProcessSettings settings = settings_;
    settings.write.quality = quality_->value() > 0 ? std::optional(quality_->value()) : std::nullopt;
    settings.write.strip = !keepMetadata_->isChecked();
    settings.write.keepsChannels = settings.write.keepsChannels.value_or(true);
    settings.skipExisting = existing_->currentIndex() == 1;
    settings.write.overwrite = existing_->currentIndex() == 2;
    job_.start([this, settings, open = openFiles_,
                inputs = files_.isEmpty() ? Paths{typedPath(input_)} : files_, output = typedPath(output_),
                format = format_->currentIndex() > 0 ? format_->currentText()
                                                     : QString()](const JobContext& context) {
        if (output.isEmpty())
            refuse(tr("Choose an output folder."));
        QStringList skipped;
        const std::vector<Conversion> conversions =
            conversionsInto(output, io::expandFolders(inputs, false, &skipped), format);
        for (const auto& [from, to] : conversions)
            if (isSameFile(from, to))
                refuse(tr("%1 would be replaced by its own result. Choose another folder or format.")
                           .arg(from.shown()));
        io::FileClaims claims;
        claims.read(open);
        for (const Conversion& each : conversions)
            claims.read({each.input});
        for (const Conversion& each : conversions)
            if (!settings.skips(each.output))
                claims.write(each.output);
        io::makeFolder(output);
        BatchOutcome outcome =
            runBatch(conversions, settings, context.stop, [&](const BatchProgress& progress) {
                context.deliver([this, progress] { showProgress(progress); });
            });
        outcome.remarks << skipped;
        context.deliverAnyway([this, outcome, wasStopped = context.stop.stop_requested()] {
            showOutcome(outcome, wasStopped);
        });
    });
    failures_->hide();
    showProgress({0, 1});
    status_->setText(tr("Starting…"));
    refresh();
}

void BatchDialog::showProgress(const BatchProgress& progress) {
    bar_->setRange(0, progress.total);
    bar_->setValue(progress.done);
    const QString count = tr("%1 of %2").arg(progress.done).arg(progress.total);
    status_->setText(progress.secondsLeft ? tr("%1, %2 left").arg(count, durationText(*progress.secondsLeft))
                                          : count);
}

void BatchDialog::showOutcome(const BatchOutcome& outcome, bool wasStopped) {
    status_->setText((wasStopped ? tr("Stopped: %1 written, %2 skipped, %3 failed.")
                                 : tr("Done: %1 written, %2 skipped, %3 failed."))
                         .arg(outcome.written)
                         .arg(outcome.skipped)
                         .arg(outcome.failures.size()));
    const QStringList lines = outcome.failures + outcome.remarks;
    failures_->setPlainText(lines.join('\n'));
    failures_->setVisible(!lines.isEmpty());
}

void BatchDialog::refresh() {
    form_->setEnabled(!job_.isBusy());
    start_->setEnabled(!job_.isBusy());
    close_->setText(job_.isBusy() ? tr("Cancel") : tr("Close"));
}

void BatchDialog::reject() {
    if (job_.isBusy())
        job_.cancel();
    else
        QDialog::reject();
}

} // namespace texelview
