#include "bench/os/process.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

union descriptor_parcel {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(sizeof(int))];
};

ssize_t channel_send_some(int channel, const void *bytes, size_t size, int descriptor) {
    struct iovec data = {(void *)bytes, size};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1};
    union descriptor_parcel parcel = {.bytes = {0}};
    if (descriptor >= 0) {
        message.msg_control = parcel.bytes;
        message.msg_controllen = sizeof parcel.bytes;
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        header->cmsg_len = CMSG_LEN(sizeof descriptor);
        memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    }
    return sendmsg(channel, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

bool channel_receive(int channel, void *bytes, size_t size, int *descriptor) {
    for (size_t done = 0; done < size;) {
        struct iovec data = {(char *)bytes + done, size - done};
        union descriptor_parcel parcel = {.bytes = {0}};
        struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = parcel.bytes};
        message.msg_controllen = descriptor && *descriptor < 0 ? CMSG_LEN(sizeof(int)) : 0;
        ssize_t count = recvmsg(channel, &message, MSG_CMSG_CLOEXEC);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        struct cmsghdr *header = count > 0 && descriptor ? CMSG_FIRSTHDR(&message) : NULL;
        if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
            memcpy(descriptor, CMSG_DATA(header), sizeof *descriptor);
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}
