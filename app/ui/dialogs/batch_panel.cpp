#include "ui/dialogs/batch_panel.h"

#include "base/messages.h"
#include "core/batch/export.h"
#include "io/files/file_claims.h"
#include "io/folder.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace texelview {

namespace {

Path typedPath(const QLineEdit* field) {
    const QString text = field->text();
    return text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

} // namespace

BatchPanel::BatchPanel(const Path& folder, Paths openFiles, bool filesHaveOwnSteps)
    : openFiles_(std::move(openFiles)), fields_(new QWidget), input_(new QLineEdit), output_(new QLineEdit),
      steps_(choiceBox("batchSteps", tr("The steps that each file gets"),
                       {tr("This image's, for all"), tr("Each image's own")})),
      existing_(choiceBox("existing", tr("What to do where an output exists"),
                          {tr("Report an error"), tr("Skip, to resume"), tr("Replace")})),
      bar_(new QProgressBar), status_(paragraph({}, "batchStatus")), failures_(new QPlainTextEdit) {
    fields_->setLayout(makeFields(folder, filesHaveOwnSteps));
    bar_->setTextVisible(false);
    bar_->setFixedHeight(8);
    bar_->hide();
    failures_->setReadOnly(true);
    failures_->setAccessibleName(tr("Failures and remarks"));
    failures_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    failures_->hide();
    QVBoxLayout* column = makeColumn(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{fields_, bar_, status_})
        column->addWidget(widget);
    column->addWidget(failures_, 100);
    column->addStretch(1);

    connect(&job_, &Activity::ended, this, &BatchPanel::busyChanged);
    connect(this, &BatchPanel::busyChanged, this, [this] {
        fields_->setEnabled(!isRunning());
        bar_->setVisible(isRunning());
    });
    connect(&job_, &JobQueue::failed, this,
            [this](const std::exception_ptr& failure) { status_->setText(messageOf(failure)); });
}

QLayout* BatchPanel::makeFields(const Path& folder, bool filesHaveOwnSteps) {
    input_->setObjectName("input");
    output_->setObjectName("output");
    input_->setText(folder.stored());
    output_->setText((folder.isEmpty() ? Path() : folder / "results").stored());
    connect(input_, &QLineEdit::textEdited, this, [this] { files_.clear(); });
    steps_->setCurrentIndex(filesHaveOwnSteps);

    QFormLayout* form = makeForm();
    const auto addFolder = [&](const QString& label, QLineEdit* field, const QString& name) {
        QHBoxLayout* row = makeRow(nullptr, 2);
        field->setAccessibleName(name);
        QToolButton* choose = iconButton("folder", name);
        row->addWidget(field, 1);
        row->addWidget(choose);
        connect(choose, &QToolButton::clicked, this, [=, this] {
            if (const QString chosen = QFileDialog::getExistingDirectory(this, name, field->text());
                !chosen.isEmpty()) {
                field->setText(chosen);
                emit field->textEdited(chosen);
            }
        });
        auto* title = new QLabel(label);
        title->setBuddy(field);
        form->addRow(title, row);
        return row;
    };
    QToolButton* chooseFiles = iconButton("file", tr("Choose single files"));
    connect(chooseFiles, &QToolButton::clicked, this, [=, this] {
        if (const QStringList chosen =
                QFileDialog::getOpenFileNames(this, chooseFiles->toolTip(), {}, imageFilter());
            !chosen.isEmpty()) {
            files_ = {chosen.begin(), chosen.end()};
            input_->setText(tr("Chosen files: %1").arg(chosen.size()));
        }
    });
    addFolder(tr("F&rom"), input_, tr("Choose the folder to export"))->addWidget(chooseFiles);
    addFolder(tr("&To"), output_, tr("Choose the folder to export to"));
    form->addRow(tr("&Steps"), steps_);
    form->setRowVisible(steps_, filesHaveOwnSteps);
    form->addRow(tr("E&xisting files"), existing_);
    return form;
}

bool BatchPanel::usesOwnSteps() const {
    return steps_->currentIndex() == 1;
}

void BatchPanel::start(ProcessSettings settings, const QString& extension) {
    settings.skipExisting = existing_->currentIndex() == 1;
    settings.write.overwrite = existing_->currentIndex() == 2;
    job_.start([this, settings, open = openFiles_,
                inputs = files_.isEmpty() ? Paths{typedPath(input_)} : files_, output = typedPath(output_),
                extension](const JobContext& context) {
        if (output.isEmpty())
            refuse(tr("Choose an output folder."));
        QStringList skipped;
        const std::vector<Conversion> conversions =
            conversionsInto(output, io::expandFolders(inputs, false, &skipped, output), extension, true);
        for (const auto& [from, to, parts] : conversions)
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
        outcome.remarks << skipped << remarksOf({.withheld = outcome.withheld});
        context.deliverAnyway([this, outcome, wasStopped = context.stop.stop_requested()] {
            showOutcome(outcome, wasStopped);
        });
    });
    failures_->hide();
    showProgress({0, 1});
    status_->setText(tr("Starting…"));
    emit busyChanged();
}

void BatchPanel::showProgress(const BatchProgress& progress) {
    bar_->setRange(0, progress.total);
    bar_->setValue(progress.done);
    const QString count = tr("%1 of %2").arg(progress.done).arg(progress.total);
    status_->setText(progress.secondsLeft ? tr("%1, %2 left").arg(count, durationText(*progress.secondsLeft))
                                          : count);
}

void BatchPanel::showOutcome(const BatchOutcome& outcome, bool wasStopped) {
    status_->setText((wasStopped ? tr("Stopped: %1 written, %2 skipped, %3 failed.")
                                 : tr("Done: %1 written, %2 skipped, %3 failed."))
                         .arg(outcome.written)
                         .arg(outcome.skipped)
                         .arg(outcome.failures.size()));
    if (outcome.written > 0)
        status_->setText(
            status_->text() + '\n' +
            tr("%1 before, %2 after.").arg(bytesText(outcome.bytesBefore), bytesText(outcome.bytesAfter)));
    const QStringList lines = outcome.failures + outcome.remarks;
    failures_->setPlainText(lines.join('\n'));
    failures_->setVisible(!lines.isEmpty());
}

} // namespace texelview
