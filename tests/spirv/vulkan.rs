//! Runs one workgroup of a compute shader on lavapipe.
//!
//! Set 0 has the input at binding 0, the output at 1, the input again as a constant buffer at 2, and scratch at 3.
//! The input is also the push constants. All else starts as zero.

#![allow(unsafe_code)]

use ash::prelude::VkResult;
use ash::vk;
use std::sync::{LazyLock, Mutex, PoisonError};

const WORDS: usize = 4096;
const PUSH_CONSTANT_BYTES: usize = 128;
const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
const BINDINGS: [vk::DescriptorType; 4] = [STORAGE, STORAGE, vk::DescriptorType::UNIFORM_BUFFER, STORAGE];
const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// It lives as long as the process.
struct Gpu {
    _library: ash::Entry,
    device: ash::Device,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    commands: vk::CommandBuffer,
    buffers: Vec<&'static mut [u32]>,
}

impl Gpu {
    fn open() -> VkResult<Gpu> {
        // SAFETY: each call follows Vulkan's rules of use, and each mapping has `WORDS` words and is never unmapped.
        unsafe {
            let library = ash::Entry::load().expect("Vulkan is missing; on Debian, `apt install libvulkan1`");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_cpu =
                |&gpu: &_| instance.get_physical_device_properties(gpu).device_type == vk::PhysicalDeviceType::CPU;
            let gpu = instance.enumerate_physical_devices()?.into_iter().find(is_cpu);
            let gpu = gpu.expect("lavapipe is missing; on Debian, `apt install mesa-vulkan-drivers`");

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            instance.get_physical_device_features2(gpu, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(gpu, &wanted, None)?;

            let binding = |(number, ty)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(ty)
                    .descriptor_count(1)
                    .stage_flags(COMPUTE)
            };
            let bindings = Vec::from_iter((0..).zip(BINDINGS).map(binding));
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let sizes = BINDINGS.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets),
            )?[0];
            let constants =
                [vk::PushConstantRange { stage_flags: COMPUTE, offset: 0, size: PUSH_CONSTANT_BYTES as u32 }];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            let layout = device.create_pipeline_layout(&layout, None)?;

            let mut buffers = Vec::new();
            for (number, ty) in (0..).zip(BINDINGS) {
                let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
                let buffer =
                    device.create_buffer(&vk::BufferCreateInfo::default().size(4 * WORDS as u64).usage(usage), None)?;
                // lavapipe has one type of memory, which the host can see.
                let size = device.get_buffer_memory_requirements(buffer).size;
                let memory = device.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)?;
                device.bind_buffer_memory(buffer, memory, 0)?;
                let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
                buffers.push(std::slice::from_raw_parts_mut(mapped.cast(), WORDS));
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number).descriptor_type(ty);
                device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            }

            let pool = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let wanted =
                vk::CommandBufferAllocateInfo::default().command_pool(device.create_command_pool(&pool, None)?);
            let commands = device.allocate_command_buffers(&wanted.command_buffer_count(1))?[0];
            Ok(Gpu { _library: library, device, layout, set, commands, buffers })
        }
    }

    fn dispatch(&mut self, pipeline: vk::Pipeline, input: &[u32]) -> VkResult<Vec<u32>> {
        self.buffers.iter_mut().for_each(|buffer| buffer.fill(0));
        [0, 2].into_iter().for_each(|binding| self.buffers[binding][..input.len()].copy_from_slice(input));
        let constants =
            Vec::from_iter(self.buffers[0].iter().flat_map(|word| word.to_le_bytes()).take(PUSH_CONSTANT_BYTES));
        let (device, commands, point) = (&self.device, self.commands, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: every handle is of this device, and nothing else uses it until the queue is idle again.
        unsafe {
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            device.cmd_push_constants(commands, self.layout, COMPUTE, 0, &constants);
            device.cmd_dispatch(commands, 1, 1, 1);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(0, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
        }
        Ok(self.buffers[1].to_vec())
    }

    fn run(&mut self, code: &[u32], inputs: &[Vec<u32>]) -> VkResult<Vec<Vec<u32>>> {
        // SAFETY: the code has been validated, and the pipeline is idle when it is destroyed.
        unsafe {
            let module = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(COMPUTE).module(module).name(c"main");
            let wanted = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout)];
            let pipeline =
                self.device.create_compute_pipelines(vk::PipelineCache::null(), &wanted, None).map_err(|it| it.1)?[0];
            let outputs = inputs.iter().map(|input| self.dispatch(pipeline, input)).collect();
            self.device.destroy_pipeline(pipeline, None);
            self.device.destroy_shader_module(module, None);
            outputs
        }
    }
}

/// The output for each input. The shader must be valid.
pub fn run(shader: &[u8], inputs: &[Vec<u32>]) -> anyhow::Result<Vec<Vec<u32>>> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::open().expect("lavapipe does not start")));
    let code = ash::util::read_spv(&mut std::io::Cursor::new(shader))?;
    Ok(GPU.lock().unwrap_or_else(PoisonError::into_inner).run(&code, inputs)?)
}
