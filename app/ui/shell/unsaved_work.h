#pragma once

#include "model/files/opener.h"
#include "model/files/recovery.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/notice_bar.h"

namespace texelview {

/// Offers work that was closed without being saved, and brings it back.
class UnsavedWork : public QObject {
    Q_OBJECT

public:
    UnsavedWork(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                NoticeBar& notices);

    Recovery& recovery() { return recovery_; }
    void fill(CommandMenu& menu);
    void offerFromLastTime();

signals:
    /// Files have been given steps of their own.
    void stepsGiven();
    void restoreWanted(const texelview::SavedComparison& work);

private:
    void offerLatest(const QString& message);
    void restoreLatest();
    /// Those that the folder's files had when it was last open.
    void offerEarlierSteps();

    ImageSet& images_;
    Notifier& notifier_;
    NoticeBar& notices_;
    Recovery recovery_;
    /// The message that offers the latest work whole.
    QString offer_;
    JobQueue loading_;
};

} // namespace texelview
