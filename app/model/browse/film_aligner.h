#pragma once

#include "base/job_queue.h"
#include "model/files/opener.h"

namespace texelview {

/// Keeps the open films aligned with A while that is wanted, and otherwise says when they should be.
class FilmAligner : public Activity {
    Q_OBJECT

public:
    FilmAligner(ImageSet& images, ViewModel& viewModel, const EngineHost& engines, Notifier& notifier,
                Opener& opener);

    /// Otherwise it looks at no frame unless it is to align them.
    void setAdvises(bool advises) { advises_ = advises; }

private:
    struct Question {
        /// A first, each once.
        std::vector<std::pair<ImageRequest, Revision>> films;
        bool aligns = false;
        bool resizes = false;

        bool operator==(const Question&) const = default;
    };
    struct Finding {
        std::shared_ptr<const FilmAlignment> alignment;
        /// See Document.
        QString misfit;
    };
    using Findings = QHash<Path, Finding>;

    Question question() const;
    void look();
    void advise();
    void align();
    void apply(const Findings& findings);

    ImageSet& images_;
    ViewModel& viewModel_;
    const EngineHost& engines_;
    Notifier& notifier_;
    Opener& opener_;
    bool advises_ = false;
    Question asked_;
    Findings found_;
    Delay soon_{0, [this] { after(engines_, [this] { look(); }); }};
    DisposableJob job_;
};

} // namespace texelview
