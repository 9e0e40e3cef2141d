#include "model/live/live_images.h"
#include <QEventLoop>

#include "base/messages.h"

namespace texelview {

namespace {

/// What the UI thread finds out for a sender's.
template <typename Value>
class Answer {
public:
    void give(const std::function<Value()>& find) {
        std::packaged_task<Value()> task(find);
        task();
        const std::scoped_lock lock(mutex_);
        result_ = task.get_future();
        given_.notify_all();
    }

    /// Throws what finding it threw.
    Value await(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        if (!given_.wait(lock, stop, [this] { return result_.valid(); }))
            refuse("the viewer has stopped listening");
        return result_.get();
    }

private:
    std::mutex mutex_;
    std::condition_variable_any given_;
    std::future<Value> result_;
};

} // namespace

LiveServer::Report LiveImages::reporter() {
    return [this](const QString& problem) {
        mailbox_.reply([this, problem] {
            if (!problem.isEmpty())
                workspace_.notifier.post(problem, Severity::Warning);
            emit changed();
        });
    };
}

void LiveImages::listen(const std::optional<TcpAddress>& tcp, const LiveServer::Place& place) {
    if (!server_)
        server_ = std::make_unique<LiveServer>(place, tcp, documents_.store(),
                                               static_cast<LiveWindow&>(*this), reporter());
    else
        server_->setTcp(tcp);
    emit changed();
}

void LiveImages::linkTo(const QString& host) {
    SshLink& link =
        links_.emplace_back(host, documents_.store(), static_cast<LiveWindow&>(*this), reporter());
    QEventLoop waiting;
    connect(&link, &SshLink::changed, &waiting, &QEventLoop::quit);
    waiting.exec();
    if (link.state() == SshLink::State::Refused) {
        const QString cause = link.cause();
        links_.pop_back();
        refuse(cause);
    }
    connect(&link, &SshLink::changed, this, [this, &link] { announce(link); });
    workspace_.notifier.post(tr("What your programs on %1 show appears here.").arg(readable(host)),
                             Severity::Information);
    emit changed();
}

void LiveImages::announce(SshLink& link) {
    Notifier& notifier = workspace_.notifier;
    const QString host = readable(link.host());
    switch (link.state()) {
    case SshLink::State::Linked:
        notifier.post(tr("The link to %1 is back.").arg(host), Severity::Information);
        break;
    case SshLink::State::Connecting:
        notifier.post(tr("The link to %1 is lost, and is being taken up again: %2.").arg(host, link.cause()),
                      Severity::Warning);
        break;
    case SshLink::State::Refused:
        notifier.post(tr("%1 cannot be reached: %2.").arg(host, link.cause()), Severity::Error);
        notifier.offer(tr("Try again"), [&link] { link.connectNow(); });
        break;
    }
    emit changed();
}

void LiveImages::stopListening() {
    server_.reset();
    emit changed();
}

void LiveImages::openFile(const Path& path, const QString& layer) {
    mailbox_.reply([=, this] {
        const auto receive = [=, this](const std::vector<Opened>& images) {
            for (const Opened& each : images) {
                if (!workspace_.images.find(path)) {
                    openedFiles_.insert(each.image.path);
                    documents_.add(each.image, true);
                }
                // It is a filter to tev, so one that names no layer is passed over.
                if (each.image.info.layers.contains(layer))
                    opener_.reopen(*workspace_.images.find(path), 1, layer);
            }
        };
        opener_.read({{path}}, receive);
    });
}

void LiveImages::closeFile(const Path& path) {
    mailbox_.reply([=, this] {
        if (const Document* document = workspace_.images.find(path);
            document && openedFiles_.erase(document->path()) > 0) {
            workspace_.images.remove(document);
            workspace_.viewModel.forgetModeIfAlone();
        }
    });
}

void LiveImages::bringForward(const QString& name) {
    mailbox_.reply([=, this] { documents_.bringForward(name); });
}

Frame LiveImages::openImage(const QString& name, const std::stop_token& stop) {
    const auto find = [=, this] {
        for (const Document* document : workspace_.images.all())
            if (document->isReadable() && (document->name() == name || document->label() == name))
                return document->image();
        refuse(QString("there is no image \"%1\"").arg(name));
    };
    const auto answer = std::make_shared<Answer<Frame>>();
    mailbox_.reply([=] { answer->give(find); });
    return answer->await(stop);
}

void LiveImages::saveScreenshot(const Path& path, bool mayReplace, const std::stop_token& stop) {
    const auto take = [=, this] {
        workspace_.images.checkNotRead(path);
        return capture();
    };
    const auto answer = std::make_shared<Answer<FrameWriter>>();
    mailbox_.reply([=, this] { documents_.whenShown(*screen, [=] { answer->give(take); }); });
    answer->await(stop)(path, mayReplace);
}

} // namespace texelview
