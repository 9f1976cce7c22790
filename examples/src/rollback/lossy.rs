//! A UDP socket on the loopback interface that behaves like a bad connection.

use ggrs::{Message, NonBlockingSocket};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// How bad the connection is, in each direction.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The mean delay. Each packet takes from half of it to one and a half, so some overtake others.
    pub latency: Duration,
    /// How many of a hundred packets are lost.
    pub loss: u32,
}

/// Holds back or drops what it is given to send.
pub struct LossySocket {
    socket: UdpSocket,
    conditions: Conditions,
    random: Xoshiro256PlusPlus,
    /// Packets, each with the moment at which it leaves.
    delayed: Vec<(Instant, SocketAddr, Vec<u8>)>,
}

impl LossySocket {
    /// Takes a free port.
    pub fn bind(conditions: Conditions, seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            conditions,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            delayed: Vec::new(),
        })
    }

    /// Where the other peer reaches it.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl NonBlockingSocket<SocketAddr> for LossySocket {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if !self.random.random_ratio(self.conditions.loss, 100) {
            let delay = (self.conditions.latency).mul_f64(self.random.random_range(0.5..1.5));
            let bytes = rmp_serde::to_vec(message).expect("a message is plain data");
            self.delayed.push((Instant::now() + delay, *address, bytes));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let now = Instant::now();
        for (_, address, bytes) in self.delayed.extract_if(.., |(due, ..)| *due <= now) {
            // A packet that cannot be sent is one more that is lost.
            _ = self.socket.send_to(&bytes, address);
        }
        let (mut buffer, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            messages.extend(rmp_serde::from_slice(&buffer[..length]).map(|it| (from, it)));
        }
        messages
    }
}
