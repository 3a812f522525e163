//! Calls back into `io.cdcjson.engine.jni.bridge.JvmCallbacks`.
#![deny(unsafe_code)]

use cdc_json_core::{JvmCallbacks, ZonePeriod};
use jni::errors::Result;
use jni::objects::{Global, JByteArray, JLongArray, JObject, JString};
use jni::{Env, JavaVM, jni_sig, jni_str};

use crate::guard::abort_call;

const LOCAL_FRAME_CAPACITY: usize = 8;

pub struct JniCallbacks {
    vm: JavaVM,
    target: Global<JObject<'static>>,
}

impl JniCallbacks {
    pub fn new(env: &mut Env, target: &JObject) -> Result<Self> {
        Ok(Self { vm: env.get_java_vm()?, target: env.new_global_ref(target)? })
    }

    /// A throwable stays pending while the native call unwinds, so Java gets the original.
    fn call_java<T>(&self, call: impl FnOnce(&mut Env, &JObject) -> Result<T>) -> T {
        self.vm
            .with_local_frame(LOCAL_FRAME_CAPACITY, |env| call(env, &self.target))
            .unwrap_or_else(|error| abort_call(error))
    }
}

impl JvmCallbacks for JniCallbacks {
    fn matches_include_pattern(&mut self, pattern_index: usize, name: &[u8]) -> bool {
        self.call_java(|env, target| {
            let name = env.byte_array_from_slice(name)?;
            let arguments = [(pattern_index as i32).into(), (&name).into()];
            env.call_method(
                target,
                jni_str!("matchesIncludePattern"),
                jni_sig!("(I[B)Z"),
                &arguments,
            )?
            .z()
        })
    }

    fn format_float(&mut self, value: f64, single_precision: bool) -> String {
        self.call_java(|env, target| {
            let arguments = [value.into(), single_precision.into()];
            let text = env
                .call_method(
                    target,
                    jni_str!("formatFloat"),
                    jni_sig!("(DZ)Ljava/lang/String;"),
                    &arguments,
                )?
                .l()?;
            env.cast_local::<JString>(text)?.try_to_string(env)
        })
    }

    fn get_zone_period(&mut self, epoch_second: i64) -> ZonePeriod {
        self.call_java(|env, target| {
            let period = env
                .call_method(
                    target,
                    jni_str!("getZonePeriod"),
                    jni_sig!("(J)[J"),
                    &[epoch_second.into()],
                )?
                .l()?;
            let mut numbers = [0; 3];
            env.cast_local::<JLongArray>(period)?.get_region(env, 0, &mut numbers)?;
            let [start, end, offset_seconds] = numbers;
            Ok(ZonePeriod { start, end, offset_seconds })
        })
    }

    fn fetch_writer_schema(&mut self, schema_id: u32) -> Vec<u8> {
        self.call_java(|env, target| {
            let arguments = [schema_id.cast_signed().into()];
            let text = env
                .call_method(target, jni_str!("fetchWriterSchema"), jni_sig!("(I)[B"), &arguments)?
                .l()?;
            let text = env.cast_local::<JByteArray>(text)?;
            env.convert_byte_array(&text)
        })
    }
}
