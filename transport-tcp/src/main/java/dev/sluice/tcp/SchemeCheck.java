package dev.sluice.tcp;

import dev.sluice.SluiceException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Stands before TLS until the first byte, to tell a plain peer from a broken one. Owned by its connection's loop. */
final class SchemeCheck extends ChannelInboundHandlerAdapter {
    private static final byte ALERT = 0x15;
    private static final byte HANDSHAKE = 0x16;

    private final HostPort address;
    private final boolean hub;

    SchemeCheck(HostPort address, boolean hub) {
        this.address = address;
        this.hub = hub;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        byte first = bytes.getByte(bytes.readerIndex());
        if (first == HANDSHAKE || first == ALERT) {
            context.fireChannelRead(bytes);
            context.pipeline().remove(this);
            return;
        }
        bytes.release();
        if (hub) {
            HandshakeWatch.refuse(
                    context, mixUp("the hub speaks TLS on this port and the client does not; use tls://"));
        } else {
            context.fireExceptionCaught(mixUp(address + " does not speak TLS; if it is a plain hub, use tcp://"));
        }
    }

    private static SluiceException mixUp(String message) {
        return new SluiceException(SluiceException.Reason.PROTOCOL, message);
    }
}
